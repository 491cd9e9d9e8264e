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

/// Adds copies under free names. Links among them follow those names.
Selection insertEmitters(Effect& effect, Selection selection, const Effect::Emitters& emitters);

/// Adds copies of all the modules of `source` to the selected emitter, with the parameters and files that they use.
Selection insertModules(Effect& effect, Selection selection, const EmitterConfig& source);
Selection removePart(Effect& effect, Selection selection);
Selection movePart(Effect& effect, Selection selection, int places);

/// The files that the part's own fields name, as osgDB finds them from the emitter's folder, by field.
std::map<std::string, std::string> findFiles(const Configurable& part, const EmitterConfig& emitter);

/// Gives the emitter another folder, from which it still finds its files.
void moveToFolder(EmitterConfig& emitter, const std::string& folder);

/// Declares a parameter, under a free name like the one it has, and returns that name.
std::string addParameter(Effect& effect, Parameter parameter);

/// Changes or removes the declaration of `name`, wherever it is. Whatever uses it follows a new name.
void replaceParameter(Effect& effect, const std::string& name, const std::optional<Parameter>& replacement);

} // namespace editor
