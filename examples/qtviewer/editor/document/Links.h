#pragma once

#include "editor/document/Edits.h"

/// The names by which triggers refer to emitters and modules.
namespace editor {

bool isTrigger(const ModuleInfo& type);

/// Whether the property is a trigger's `target` or `of`.
bool holdsNames(const Configurable& part, const std::string& property);

/// The names that the property may have, each once.
std::vector<std::string> findCandidates(const Effect& effect, int emitter, const Module& trigger,
                                        const std::string& property);

/// Those that it has.
std::vector<std::string> findChosen(const std::vector<std::string>& candidates, const std::string& text);
std::string joinNames(const std::vector<std::string>& names);

/// The names of the emitters whose triggers emit into that one.
std::vector<std::string> findFeeders(const Effect& effect, const EmitterConfig& emitter);

/// Triggers that named the part follow it.
void renamePart(Effect& effect, const Selection& selection, const std::string& name);

/// Takes out of every trigger the names that nothing has.
void dropDeadLinks(Effect& effect);

/// `wanted`, or that with a number, such that no emitter has it.
std::string freeEmitterName(const Effect& effect, const std::string& wanted);

} // namespace editor
