#pragma once

#include "base/Ring.h"
#include "kernel/Schedule.h"

namespace osgParticleLesson {

class Timeline;

/// The spawns of one simulation that are waiting, giving births, or may still have particles. Each has schedules of its
/// own, whose time starts with it.
class Spawns {
public:
    /// Adds a spawn that starts in `step`.
    void add(std::shared_ptr<const SpawnPoint> point, std::int64_t step) {
        _waiting.push_back({std::move(point), step});
    }

    /// Counts a spawn that is too old to matter, so that later ones keep their random numbers.
    void skip() { ++count; }
    void skipWaiting() {
        count += static_cast<std::uint32_t>(_waiting.size());
        _waiting.clear();
    }

    /// Forgets the spawns that have started, and makes the waiting ones start in `step`.
    void restart(std::int64_t step);
    void forgetWaiting() { _waiting.clear(); }
    void takeWaiting(const Spawns& other) { _waiting = other._waiting; }

    /// Starts the spawns that are due, and forgets those that are over. Returns the world position of the last to
    /// start.
    std::optional<osg::Vec3d> beginStep(const Timeline& timeline, std::int64_t step);

    void changeParameters(std::int64_t step, const ParameterValues& before, const ParameterValues& after);

    void takeBirths(const Timeline& timeline, std::size_t emitter, std::int64_t previous, std::int64_t step,
                    std::vector<Births>& births);
    void previewBirths(const Timeline& timeline, std::size_t emitter, std::int64_t step, double lead,
                       std::vector<Births>& births) const;

    bool haveBirthsToCome() const { return !_waiting.empty() || !_playing.empty(); }

    /// The number of spawns that may have living particles.
    std::size_t aliveCount() const { return _playing.size() + _lastSteps.size(); }

    /// The step of the last birth so far.
    std::int64_t lastBirthStep() const { return _lastSteps.empty() ? -1 : _lastSteps.back(); }

    /// The box that holds the waiting spawns, in the node's coordinates.
    osg::BoundingBoxd waitingBox() const;

    /// The seconds for which a spawn has births.
    static double findDuration(const CompiledEffect& compiled, const ParameterValues& values);

    /// The number of spawns that have started. Each one's number is part of its particles' ids.
    std::uint32_t count = 0;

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
    Ring<std::int64_t> _lastSteps; ///< The last step of each spawn whose births are over.
};

} // namespace osgParticleLesson
