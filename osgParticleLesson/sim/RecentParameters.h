#pragma once

#include "kernel/Analysis.h"

namespace osgParticleLesson {

/// Bounds the parameters that the living particles were born with. It keeps two generations of ranges, each a window
/// long, so a value is forgotten between one and two windows after it last held.
class RecentParameters : public slabs::Allocated {
public:
    RecentParameters(const ParameterValues& values, std::int64_t step) { reset(values, step); }

    /// Forgets all but these values. Returns true if all() has changed.
    bool reset(const ParameterValues& values, std::int64_t step) {
        _newer.assign(values.begin(), values.end());
        _lastChange = step;
        return startGeneration(values, step);
    }

    /// Notes the values that hold after that step.
    void change(const ParameterValues& values, std::int64_t step) {
        _lastChange = step;
        for (ParameterRanges* const ranges : {&_newer, &_all})
            std::transform(ranges->begin(), ranges->end(), values.begin(), ranges->begin(), hull);
    }

    /// Forgets the values that no particle can have any more. Returns true if all() has changed.
    bool forget(const ParameterValues& present, std::int64_t step, std::int64_t window) {
        return step - _newerSince >= window && startGeneration(present, step);
    }

    const ParameterRanges& all() const { return _all; }

    /// The last step after which a parameter changed, or the first.
    std::int64_t lastChange() const { return _lastChange; }

private:
    bool startGeneration(const ParameterValues& present, std::int64_t step) {
        _all.swap(_newer);
        const bool hasChanged = _all != _newer;
        _newer.assign(present.begin(), present.end());
        _newerSince = step;
        return hasChanged;
    }

    ParameterRanges _newer; ///< Those since `_newerSince`.
    ParameterRanges _all;
    std::int64_t _newerSince = 0;
    std::int64_t _lastChange = 0;
};

} // namespace osgParticleLesson
