#pragma once

#include <osgParticleLesson/Effect.h>

/// Changes to an effect that take more than one call. They know nothing of Qt.
namespace editor {

using namespace osgParticleLesson;

/// A place in a document. -1 stands for the level above.
struct Selection {
    int effect = 0;
    int emitter = -1;
    int module = -1;

    bool operator==(const Selection& other) const {
        return effect == other.effect && emitter == other.emitter && module == other.module;
    }
};

/// Null if the effect has no such part.
Configurable* partOf(Effect& effect, const Selection& selection);

/// Each of these returns what to select afterwards. A new emitter shows something at once.
Selection addEmitter(Effect& effect, Selection selection);
Selection addModule(Effect& effect, Selection selection, const std::string& type);
Selection duplicatePart(Effect& effect, Selection selection);
Selection removePart(Effect& effect, Selection selection);
Selection movePart(Effect& effect, Selection selection, int places);

/// Declares a parameter, under a free name like the one it has, and returns that name.
std::string addParameter(Effect& effect, Parameter parameter);

/// Changes or removes the declaration of `name`, wherever it is. Whatever uses it follows a new name.
void replaceParameter(Effect& effect, const std::string& name, const std::optional<Parameter>& replacement);

} // namespace editor
