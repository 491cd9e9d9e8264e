#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace osgParticleLesson {

/// Turns the host's simulation time into an effect's own. It records changes of speed and pauses, so the same host time
/// always gives the same result.
class Clock {
public:
    /// The effect's time in a new frame, which is negative before its start. `history` is how far back, in seconds, the
    /// record must reach.
    double tick(double hostTime, double history);

    /// Whether the host's clock has gone back by more than a correction would, and no start time ties the effect to it.
    bool mayHaveBeenReset() const { return !_startTime && _latestHostTime - _hostTime > 1.0; }

    /// Makes the last tick the effect's start.
    void restart();

    /// Forgets the record, and goes on from `time` at the next tick. With `forgetsStartTime`, a start time goes too.
    void holdAt(double time, bool forgetsStartTime);

    /// These act from the effect's time `time` on. If the record has the change round the next tick's time, it is a
    /// repeat, and otherwise it drops the record's future. A negative or non-finite speed is ignored.
    void setSpeed(double speed, double time);
    void setPaused(bool paused, double time);

    /// Forgets the changes that come after the last tick.
    void dropFuture() { _later.resize(_current); }

    /// Notes the real seconds that an update took over some steps, each of which stands for `step` seconds.
    void noteWork(double seconds, std::uint64_t steps, double step);

    /// Returns the time to advance to from `from`, which is normally `to`. An effect whose steps take longer than the
    /// time they simulate would fall ever farther behind a real-time clock, so it gets an earlier time and runs slow.
    double limit(double from, double to, double step, double referenceTime);

    double speed() const { return _waiting ? _waiting->speed : stretch().speed; }
    bool isPaused() const { return _waiting ? _waiting->isPaused : stretch().isPaused; }

    bool standsStill() const { return isPaused() || speed() == 0.0; }
    bool isInRecordedPause() const { return _current < _later.size() && standsStill(); }

    bool hasGoneBack() const { return _hostTimeGained < 0.0; } ///< In the last tick.

    /// Ties the effect's time 0 to a time of the host's.
    void setStartTime(double hostTime);
    const std::optional<double>& startTime() const { return _startTime; }

    /// Whether the last tick was before changes that have been forgotten.
    bool isGuessing() const { return _hasForgotten && _hostTime < _first.hostTime; }

private:
    /// It lasts until the next begins.
    struct Stretch {
        double hostTime = 0.0;
        double time = 0.0; ///< The effect's, at that host time.
        double speed = 1.0;
        bool isPaused = false;
        double lead = 0.0; ///< With a start time, how far earlier speeds have put the effect ahead of this one.
    };

    const Stretch& stretch() const { return _current == 0 ? _first : _later[_current - 1]; }
    Stretch& stretch() { return _current == 0 ? _first : _later[_current - 1]; }
    std::size_t countUpTo(double hostTime) const;
    bool isRepeat(const Stretch& next, double hostTime) const;
    void change(Stretch next);

    double _hostTime = 0.0;
    double _latestHostTime = -1e300;
    double _hostTimeGained = 0.0; ///< How far the host's time moved in the last tick.
    double _referenceTime = 0.0;
    std::optional<double> _startTime;
    std::unique_ptr<Stretch> _waiting; ///< A change that has been given since the last tick.
    Stretch _first;
    std::vector<Stretch> _later;
    std::uint32_t _current = 0;    ///< The stretch of the last tick: 0 for the first.
    std::uint8_t _slowUpdates = 0; ///< The number of consecutive updates that were too slow, up to 2.
    bool _beginsAtNextTick = true; ///< Whether the current stretch does.
    bool _hasForgotten = false;
};

} // namespace osgParticleLesson
