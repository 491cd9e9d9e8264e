#pragma once

#include "formula/Names.h"

#include <osgParticleLesson/Effect.h>

#include <set>

/// Settings that are each valid, but cannot all be honoured. These functions take only effects that have no errors.
namespace osgParticleLesson {

/// The enabled module that says what kind of shape is drawn, or null for plain billboards.
const Module* primitiveOf(const EmitterConfig& emitter);

/// Whether it has a Mark module that is on.
bool leavesMarks(const EmitterConfig& emitter);

/// Whether a trigger can turn the module on and off. If not, it stays as its `enabled` says.
bool canBeSwitched(const Module& module, const EmitterConfig& emitter);

struct Switching {
    std::set<const Module*> switched; ///< The modules that triggers turn on or off.
    /// Triggers whose target cannot be switched, each with the reason.
    std::vector<std::pair<const Module*, std::string>> refusals;
};

Switching findSwitching(const Effect& effect);

struct Conflict {
    const Configurable* object;
    std::string field; ///< Empty for the whole object.
    std::string why;
};

/// The emitter's fields that have no effect because of its other fields, and the modules whose result a later module
/// replaces.
std::vector<Conflict> findConflicts(const EmitterConfig& emitter, const std::set<const Module*>& switched,
                                    const FormulaScope& scope);

} // namespace osgParticleLesson
