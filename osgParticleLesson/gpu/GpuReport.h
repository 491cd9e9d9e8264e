#pragma once

#include <osgParticleLesson/Simulation.h>

#include <mutex>

namespace osgParticleLesson {

/// What graphics contexts tell a node. Any thread may call it.
class GpuReport {
public:
    /// What a driver makes of an effect.
    struct Verdict {
        std::string refusal; ///< Why a driver cannot run the effect, or empty.
        bool isSoftware = false;
    };

    /// The worst verdict stands.
    void give(const Verdict& verdict);
    std::optional<Verdict> verdict() const;

    /// Every context finds the same hits, so only the first to bring a step's counts.
    void deliver(std::uint64_t logPosition, const std::vector<Hit>& hits);
    std::vector<Hit> takeHits();

private:
    mutable std::mutex _mutex;
    std::optional<Verdict> _verdict;
    std::vector<Hit> _hits;
    std::uint64_t _delivered = 0;
};

} // namespace osgParticleLesson
