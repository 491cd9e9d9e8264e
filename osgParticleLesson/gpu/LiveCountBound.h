#pragma once

#include "kernel/Schedule.h"

#include <deque>

namespace osgParticleLesson {

/// An upper bound, from births alone, on the buffer slots that an emitter has in use: all refills, and all other births
/// since the oldest that can still be alive.
class LiveCountBound {
public:
    /// Call for each step. `life` is the longest that its births can have, in steps.
    void add(const CompiledEmitter& emitter, std::int64_t step, double life, const std::vector<Births>& births,
             std::size_t copies) {
        if (!_cohorts) _cohorts.emplace();
        for (; !_cohorts->empty() && _cohorts->front().lastStep < step; _cohorts->pop_front())
            _most -= _cohorts->front().count;
        Cohort cohort{step + static_cast<std::int64_t>(std::ceil(life * (1.0 - 1e-6))), 0};
        for (const Births& each : births) {
            _most += each.count;
            if (!emitter.birthSources[each.firstId >> (32 + birthSourceShift)]->refills()) cohort.count += each.count;
        }
        // Only the oldest two steps' births can be dead and yet counted.
        std::uint64_t maybeDead = 0;
        for (std::size_t index = 0; index < std::min<std::size_t>(_cohorts->size(), 2); ++index)
            if ((*_cohorts)[index].lastStep <= step + 1) maybeDead += (*_cohorts)[index].count;
        _hasOverflowed = _hasOverflowed || _most - maybeDead > emitter.capacity * copies;
        if (cohort.count > 0) _cohorts->push_back(cohort);
    }

    std::uint64_t most() const { return _most; }

    /// Whether the ring buffer has ever wrapped round to buffer slots that could still be in use.
    bool hasOverflowed() const { return _hasOverflowed; }

private:
    struct Cohort {
        std::int64_t lastStep;
        std::uint64_t count;
    };

    std::optional<std::deque<Cohort>> _cohorts; ///< It is made on first use, since even an empty deque allocates.
    std::uint64_t _most = 0;
    bool _hasOverflowed = false;
};

} // namespace osgParticleLesson
