#pragma once

#include <osgParticleLesson/Effect.h>

/// These functions make the changes to an effect that take more than one call. They do not use Qt.
namespace editor {

using namespace osgParticleLesson;

/// The indices of an effect, an emitter or a module in a document. With a module of -1 the emitter is selected, and
/// with an emitter of -1 the effect.
struct Selection {
    int effect = 0;
    int emitter = -1;
    int module = -1;

    bool operator==(const Selection& other) const {
        return effect == other.effect && emitter == other.emitter && module == other.module;
    }
};

/// Returns the selected part, or null if the effect has no such part.
Configurable* partOf(Effect& effect, const Selection& selection);

/// The functions that return a Selection give what to select afterwards. A new emitter gets enough modules to show
/// particles at once.
Selection addEmitter(Effect& effect, Selection selection);
Selection addModule(Effect& effect, Selection selection, const std::string& type);
Selection duplicatePart(Effect& effect, Selection selection);

/// Adds copies of the emitters under unused names. Triggers that link them get the new names.
Selection insertEmitters(Effect& effect, Selection selection, const Effect::Emitters& emitters);

/// Adds copies of all the modules of `source` to the selected emitter, with the parameters and files that they use.
Selection insertModules(Effect& effect, Selection selection, const EmitterConfig& source);
Selection removePart(Effect& effect, Selection selection);
Selection movePart(Effect& effect, Selection selection, int places);

/// Maps each of the part's file fields to an absolute path, starting from the emitter's folder. Files that do not exist
/// are left out.
std::map<std::string, std::string> findFiles(const Configurable& part, const EmitterConfig& emitter);

/// Changes the emitter's folder, and rewrites its relative paths so that they name the same files.
void moveToFolder(EmitterConfig& emitter, const std::string& folder);

/// Declares a parameter and returns its name, to which a number is added if the name is taken.
std::string addParameter(Effect& effect, Parameter parameter);

/// Replaces or removes every declaration of the parameter `name`. If it is renamed, so are its uses in modules and key
/// bindings.
void replaceParameter(Effect& effect, const std::string& name, const std::optional<Parameter>& replacement);

} // namespace editor
