#include "world/Clock.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace osgParticleLesson {

double Clock::tick(double hostTime, double history) {
    if (std::exchange(_beginsAtNextTick, false))
        stretch().hostTime = _current == 0 ? hostTime : std::max(hostTime, _hostTime);
    _latestHostTime = std::max(_latestHostTime, hostTime);
    _hostTimeGained = hostTime - std::exchange(_hostTime, hostTime);
    if (!_later.empty()) {
        const auto countUpTo = [&](double time) {
            return std::partition_point(_later.begin(), _later.end(),
                                        [&](const Stretch& each) { return each.hostTime <= time; }) -
                   _later.begin();
        };

        // They go in batches, so that forgetting takes no longer for a long history.
        if (const auto old = countUpTo(_latestHostTime - history); 4 * static_cast<std::size_t>(old) > _later.size()) {
            _first = _later[static_cast<std::size_t>(old) - 1];
            _later.erase(_later.begin(), _later.begin() + old);
            _hasForgotten = true;
        }
        _current = static_cast<std::uint32_t>(countUpTo(hostTime));
    }
    const Stretch& now = stretch();
    if (now.isPaused) return now.time;
    return startTime ? (hostTime - *startTime) * now.speed : now.time + (hostTime - now.hostTime) * now.speed;
}

void Clock::restart() {
    holdAt(0.0, false);
    _first.hostTime = _latestHostTime = _hostTime;
    _beginsAtNextTick = false;
}

void Clock::holdAt(double time, bool forgetsStartTime) {
    _first = {_hostTime, time, speed(), isPaused()};
    _later.clear();
    _current = 0;
    _beginsAtNextTick = true;
    _hasForgotten = false;
    if (forgetsStartTime) startTime.reset();
}

void Clock::change(const Stretch& next) {
    // A host that plays an exercise again may give the change a frame early.
    constexpr double slack = 0.1;
    for (std::size_t index = _current; index < _later.size() && _later[index].hostTime <= _hostTime + slack; ++index)
        if (_later[index].speed == next.speed && _later[index].isPaused == next.isPaused) return;
    dropFuture();
    if (_beginsAtNextTick || (_current > 0 && stretch().hostTime == _hostTime)) return void(stretch() = next);
    _later.push_back(next);
    ++_current;
}

void Clock::setSpeed(double speed, double time) {
    if (speed >= 0.0 && std::isfinite(speed)) change({_hostTime, time, speed, isPaused()});
}

/// The frame after a pause still shows its moment.
void Clock::setPaused(bool paused, double time) {
    const bool wasPaused = isPaused();
    change({_hostTime, time, speed(), paused});
    _beginsAtNextTick = _beginsAtNextTick || (wasPaused && !isPaused());
}

void Clock::noteWork(double seconds, std::uint64_t steps, double step) {
    const bool isSlow = seconds * speed() > 0.8 * step * static_cast<double>(steps);
    _slowUpdates = static_cast<std::uint8_t>(isSlow ? std::min(_slowUpdates + 1, 2) : 0);
}

double Clock::limit(double from, double to, double step, double referenceTime) {
    constexpr double mostSteps = 4.0;
    const double realTimeGained = referenceTime - std::exchange(_referenceTime, referenceTime);
    const bool followsRealTime = std::abs(_hostTimeGained - realTimeGained) < 0.1 * realTimeGained;
    if (_slowUpdates < 2 || !followsRealTime || startTime || to - from <= mostSteps * step) return to;
    dropFuture();
    change({_hostTime, from + mostSteps * step, speed(), false});
    return stretch().time;
}

} // namespace osgParticleLesson
