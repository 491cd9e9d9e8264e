#pragma once

#include "formula/Names.h"

#include <osgParticleLesson/Effect.h>

/// The values that an emitter declares for each of its particles, with Set modules. The effect may have errors.
namespace osgParticleLesson {

/// The most values that the children of one effect can read of their parents.
inline constexpr std::size_t mostInherited = 16;

/// What the formulas of an effect's emitters may read.
class EffectScopes {
public:
    explicit EffectScopes(const Effect& effect);

    /// For an emitter outside any effect, whose parents may have any value.
    explicit EffectScopes(const EmitterConfig& alone);

    /// `emitter` is null for the effect's own fields.
    FormulaScope scopeOf(const EmitterConfig* emitter) const;

private:
    void findRanges(const std::vector<const EmitterConfig*>& emitters);

    std::vector<Parameter> _parameters;
    std::map<std::string, Interval> _ranges; ///< Of each value, in all the emitters that have it.
};

/// The values that the emitter reads of its parents, without `parentPrefix`.
std::set<std::string> findInherited(const EmitterConfig& emitter);

/// Whether a Set module of the emitter names that value.
bool declaresValue(const EmitterConfig& emitter, const std::string& name);

} // namespace osgParticleLesson
