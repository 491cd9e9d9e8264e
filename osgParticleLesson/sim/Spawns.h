#pragma once

#include "kernel/Schedule.h"
#include "sim/Ring.h"

namespace osgParticleLesson {

class Timeline;

/// The spawns of one simulation that are waiting, giving births, or may still have particles. Each has schedules of its
/// own, whose time starts with it.
class Spawns {
public:
    /// It starts with that step.
    void add(std::shared_ptr<const SpawnPoint> point, std::int64_t step) {
        _waiting.push_back({std::move(point), step});
    }

    /// Counts one that is too old to matter, so that later ones keep their random numbers.
    void skip() { ++count; }
    void skipWaiting() {
        count += static_cast<std::uint32_t>(_waiting.size());
        _waiting.clear();
    }

    /// Forgets those that have started, and has the others wait for that step.
    void restart(std::int64_t step);
    void forgetWaiting() { _waiting.clear(); }
    void takeWaiting(const Spawns& other) { _waiting = other._waiting; }

    /// Starts those that are due, and forgets those that are over. Returns where the last to start is, in the world.
    std::optional<osg::Vec3d> beginStep(const Timeline& timeline, std::int64_t step);

    void changeParameters(std::int64_t step, const ParameterValues& before, const ParameterValues& after);

    void takeBirths(const Timeline& timeline, std::size_t emitter, std::int64_t previous, std::int64_t step,
                    std::vector<Births>& births);
    void previewBirths(const Timeline& timeline, std::size_t emitter, std::int64_t step, double lead,
                       std::vector<Births>& births) const;

    bool haveBirthsToCome() const { return !_waiting.empty() || !_playing.empty(); }

    /// How many may have particles.
    std::size_t aliveCount() const { return _playing.size() + _lastSteps.size(); }

    /// The step of the last birth so far.
    std::int64_t lastBirthStep() const { return _lastSteps.empty() ? -1 : _lastSteps.back(); }

    /// Holds the waiting ones, in the node's coordinates.
    osg::BoundingBoxd waitingBox() const;

    /// The seconds for which a spawn has births.
    static double findDuration(const CompiledEffect& compiled, const ParameterValues& values);

    std::uint32_t count = 0; ///< Of all that have started. Each one's number is part of its particles' ids.

private:
    struct Waiting {
        std::shared_ptr<const SpawnPoint> point;
        std::int64_t step;
    };

    struct Emitter {
        Schedule schedule;
        std::vector<std::pair<std::int64_t, std::uint64_t>>
            living{}; ///< The last step and the count of each run of births.
    };

    struct Playing {
        std::int64_t origin; ///< The step that is its own step 0.
        std::uint32_t number;
        std::shared_ptr<const SpawnFrame> inNode;
        std::shared_ptr<const SpawnFrame> inWorld;
        std::vector<Emitter> emitters;
    };

    static void claim(const Playing& spawn, const CompiledEmitter& emitter, std::uint64_t room, std::size_t first,
                      std::vector<Births>& births);

    std::vector<Waiting> _waiting;
    std::vector<Playing> _playing;
    Ring<std::int64_t> _lastSteps; ///< Of those whose births are over.
};

} // namespace osgParticleLesson
