#pragma once

#include <cstdint>
#include <optional>

namespace osgParticleLesson {

/// Turns the host's simulation time into an effect's own.
class Clock {
public:
    /// The effect's time in a new frame. It is negative before a start time.
    /// `history` is how far the host's clock may go back to before the effect began, without starting it again.
    double tick(double hostTime, double history);

    /// Goes on from `time` at the next tick. With `forgetsStartTime`, a start time is forgotten.
    void holdAt(double time, bool forgetsStartTime);

    /// Changes the speed from the effect's time `time` on. A negative or non-finite speed is ignored.
    void setSpeed(double newSpeed, double time);

    /// Notes the real seconds that an update took over some steps, each of which stands for `step` seconds.
    void noteWork(double seconds, std::uint64_t steps, double step);

    /// Returns the time to advance to from `from`, which is normally `to`. An effect whose steps take longer than the
    /// time they simulate would fall ever farther behind a real-time clock, so it gets an earlier time and runs slow.
    double limit(double from, double to, double step, double referenceTime);

    double hostTime() const { return _hostTime; }
    double speed() const { return _speed; }

    bool isPaused = false;
    std::optional<double> startTime;

private:
    double _hostTime = 0.0;
    double _latestHostTime = -1e300;
    double _hostTimeGained = 0.0; ///< How far the host's time moved in the last tick.
    double _referenceTime = 0.0;
    std::optional<double> _hostTimeAtBase; ///< When the effect was at `_baseTime`; unset until the next tick.
    double _baseTime = 0.0;
    double _speed = 1.0;
    int _slowUpdates = 0; ///< The number of consecutive updates that were too slow.
};

} // namespace osgParticleLesson
