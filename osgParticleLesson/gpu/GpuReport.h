#pragma once

#include <osgParticleLesson/Simulation.h>

#include <osg/BoundingBox>

#include <mutex>

namespace osgParticleLesson {

/// What graphics contexts tell a node. Any thread may call it.
class GpuReport {
public:
    /// What a driver makes of an effect.
    struct Verdict {
        std::string refusal; ///< Why a driver cannot run the effect, or empty.
        bool isSoftware = false;
        bool hasCompute = false;
    };

    /// Where the particles were after one step.
    struct Survey {
        struct Emitter {
            osg::BoundingBoxd box; ///< In the emitter's space.
            double speed = 0.0;    ///< The largest.
            double acceleration = 0.0;
            std::uint32_t dropped = 0; ///< 1 more than the log's position at the last birth that had no room, or 0.
        };

        std::uint64_t position = 0; ///< In the log.
        std::int64_t step = 0;
        std::vector<Emitter> emitters;
    };

    /// The worst verdict stands.
    void give(const Verdict& verdict);
    std::optional<Verdict> verdict() const;

    /// Every context finds the same hits, so only the first to bring a step's counts.
    void deliver(std::uint64_t logPosition, std::vector<Hit> hits);
    std::vector<Hit> takeHits();

    /// The latest counts.
    void deliver(Survey survey);
    std::shared_ptr<const Survey> survey() const;

private:
    mutable std::mutex _mutex;
    std::optional<Verdict> _verdict;
    std::vector<Hit> _hits;
    std::shared_ptr<const Survey> _survey;
    std::uint64_t _delivered = 0;
};

} // namespace osgParticleLesson
