#pragma once

#include "sim/Steps.h"

namespace osgParticleLesson {

/// A set of steps, kept as disjoint ranges in order.
class StepRanges {
public:
    void add(StepRange range) {
        const auto first = firstAfter(range.first - 1);
        auto end = first;
        for (; end != _ranges.end() && end->first <= range.last; ++end)
            range = {std::min(range.first, end->first), std::max(range.last, end->last)};
        _ranges.insert(_ranges.erase(first, end), range);
    }

    /// The first range that has a step which is after `after`, and not after `upTo`; or null.
    const StepRange* find(std::int64_t after, std::int64_t upTo) const {
        const auto found = firstAfter(after);
        return found != _ranges.end() && found->first <= upTo ? &*found : nullptr;
    }

    void forgetAfter(std::int64_t step) {
        while (!_ranges.empty() && _ranges.back().first > step) _ranges.pop_back();
        if (!_ranges.empty()) _ranges.back().last = std::min(_ranges.back().last, step);
    }

    /// Forgets the ranges that end by that step.
    void forgetBefore(std::int64_t step) { _ranges.erase(_ranges.begin(), firstAfter(step)); }

private:
    std::vector<StepRange>::const_iterator firstAfter(std::int64_t step) const {
        return std::partition_point(_ranges.begin(), _ranges.end(),
                                    [&](const StepRange& each) { return each.last <= step; });
    }

    std::vector<StepRange> _ranges;
};

} // namespace osgParticleLesson
