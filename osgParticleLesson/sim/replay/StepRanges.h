#pragma once

#include "sim/Steps.h"

namespace osgParticleLesson {

/// A set of steps, kept as disjoint ranges in order.
class StepRanges {
public:
    void add(StepRange range) {
        if (!_ranges.empty() && range.first >= _ranges.back().first && range.first <= _ranges.back().last + 1)
            return void(_ranges.back().last = std::max(_ranges.back().last, range.last));
        const auto first = firstAfter(range.first - 2);
        auto end = first;
        for (; end != _ranges.end() && end->first <= range.last + 1; ++end)
            range = {std::min(range.first, end->first), std::max(range.last, end->last)};
        _ranges.insert(_ranges.erase(first, end), range);
    }

    /// The first range that has a step which is after `after`, and not after `upTo`; or null.
    const StepRange* find(std::int64_t after, std::int64_t upTo) const {
        const auto found = firstAfter(after);
        return found != _ranges.end() && found->first <= upTo ? &*found : nullptr;
    }

    /// The first run of steps from `first` to `last` that no range has.
    std::optional<StepRange> findGap(std::int64_t first, std::int64_t last) const {
        auto next = firstAfter(first - 1);
        for (; next != _ranges.end() && next->first <= first; ++next) first = next->last + 1;
        if (first > last) return std::nullopt;
        return StepRange{first, next == _ranges.end() ? last : std::min(last, next->first - 1)};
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
