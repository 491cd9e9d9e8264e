#pragma once

#include "base/Ring.h"
#include "kernel/Schedule.h"

namespace osgParticleLesson {

class Timeline;

/// The spawns of one simulation that are waiting, giving births, or may still have particles. Each has schedules of its
/// own, whose time starts with it. Its number, and so its ids and random numbers, follow from its step and its point
/// alone, so one that comes late changes no other.
class Spawns {
public:
    /// Adds a spawn that starts in the next step; see Timeline::addSpawn().
    void add(const SpawnPoint& point, bool isPlayed);
    void forgetWaiting() { _waiting.clear(); }

    /// The place in the world of a waiting spawn that is over that far from `focus`, whatever their order.
    std::optional<osg::Vec3d> findWaitingBeyond(const osg::Matrixd& placement, const std::optional<osg::Vec3d>& focus,
                                                double metres) const;

    /// Starts the spawns that wait, and forgets those that are over.
    void beginStep(const Timeline& timeline, std::int64_t step);

    /// Takes the spawns that have started in another timeline, which is at the same step.
    void absorb(Spawns& other);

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

    /// The seconds for which a spawn has births.
    static double findDuration(const CompiledEffect& compiled, const ParameterValues& values);

private:
    struct Waiting {
        SpawnPoint point;
        std::uint32_t hash; ///< Of the point.
        bool isPlayed;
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
