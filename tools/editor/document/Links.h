#pragma once

#include "editor/document/Edits.h"

/// These functions handle the names by which triggers refer to emitters and modules.
namespace editor {

bool isTrigger(const ModuleInfo& type);

/// Whether the property is a trigger's `target` or `of`.
bool holdsNames(const Configurable& part, const std::string& property);

/// Returns the names that the trigger's property may hold, each once. `emitter` is the index of the trigger's emitter.
std::vector<std::string> findCandidates(const Effect& effect, int emitter, const Module& trigger,
                                        const std::string& property);

/// Returns the candidates that `text` lists, with commas between them.
std::vector<std::string> findChosen(const std::vector<std::string>& candidates, const std::string& text);
std::string joinNames(const std::vector<std::string>& names);

/// Returns the names of the emitters whose triggers emit into `emitter`.
std::vector<std::string> findFeeders(const Effect& effect, const EmitterConfig& emitter);

/// Renames the selected part, and updates the triggers that refer to it.
void renamePart(Effect& effect, const Selection& selection, const std::string& name);

/// Removes from every trigger the names that are not valid targets for it.
void dropDeadLinks(Effect& effect);

/// Returns `wanted`, with a number added if an emitter has that name already.
std::string freeEmitterName(const Effect& effect, const std::string& wanted);

} // namespace editor
