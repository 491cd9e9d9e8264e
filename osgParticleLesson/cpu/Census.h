#pragma once

#include "kernel/Analysis.h"
#include "kernel/Schedule.h"

#include <numeric>

namespace osgParticleLesson {

/// An upper bound on an emitter's living particles, from its births alone: all refills, and the other births of
/// the last longest life, counted in sixteenths of it.
class Census {
public:
    void add(const EmitterProgram& emitter, double step, std::int64_t stepNumber, const std::vector<Births>& births) {
        const double stepsPerPart =
            std::ceil(findLongestLife(emitter) / step / parts) + (findLongestLife(emitter) > 0.0 ? 0.0 : 1.0);
        const auto part = static_cast<std::size_t>(static_cast<double>(stepNumber) / stepsPerPart);
        for (std::size_t next = _part + 1; next <= std::min(part, _part + _recent.size()); ++next)
            _recent[next % _recent.size()] = 0;
        _part = part;
        for (const Births& each : births)
            (emitter.spawners[each.firstId >> (32 + spawnerShift)]->refills() ? _refills
                                                                              : _recent[part % _recent.size()]) +=
                each.count;
    }

    std::uint64_t most() const { return std::accumulate(_recent.begin(), _recent.end(), _refills); }

private:
    static constexpr int parts = 16;

    std::array<std::uint64_t, parts + 2> _recent{};
    std::size_t _part = 0;
    std::uint64_t _refills = 0;
};

} // namespace osgParticleLesson
