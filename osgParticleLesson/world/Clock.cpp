#include "world/Clock.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace osgParticleLesson {

/// The number of the stretch that holds that time.
std::size_t Clock::countUpTo(double hostTime) const {
    return static_cast<std::size_t>(
        std::partition_point(_later.begin(), _later.end(),
                             [&](const Stretch& each) { return each.hostTime <= hostTime; }) -
        _later.begin());
}

double Clock::tick(double hostTime, double history) {
    if (const std::unique_ptr<Stretch> next = std::move(_waiting); next && !isRepeat(*next, hostTime)) change(*next);
    if (std::exchange(_beginsAtNextTick, false))
        stretch().hostTime = _current == 0 ? hostTime : std::max(hostTime, _hostTime);
    _latestHostTime = std::max(_latestHostTime, hostTime);
    _hostTimeGained = hostTime - std::exchange(_hostTime, hostTime);
    if (!_later.empty()) {
        // They go in batches, so that forgetting takes no longer for a long history.
        if (const std::size_t old = countUpTo(_latestHostTime - history); 4 * old > _later.size()) {
            _first = _later[old - 1];
            _later.erase(_later.begin(), _later.begin() + static_cast<std::ptrdiff_t>(old));
            _hasForgotten = true;
        }
        _current = static_cast<std::uint32_t>(countUpTo(hostTime));
    }
    const Stretch& now = stretch();
    if (now.isPaused) return now.time;
    return _startTime ? (hostTime - *_startTime) * now.speed + now.lead
                      : now.time + (hostTime - now.hostTime) * now.speed;
}

void Clock::restart() {
    holdAt(0.0, false);
    _first.hostTime = _latestHostTime = _hostTime;
    _beginsAtNextTick = _hasForgotten = false;
}

void Clock::holdAt(double time, bool forgetsStartTime) {
    _hasForgotten = _hasForgotten || !_later.empty();
    _first = {_hostTime, time, speed(), isPaused()};
    _waiting.reset();
    _later.clear();
    _current = 0;
    _beginsAtNextTick = true;
    if (forgetsStartTime) _startTime.reset();
}

void Clock::setStartTime(double hostTime) {
    _startTime = hostTime;
    _first.lead = 0.0;
    for (Stretch& each : _later) each.lead = 0.0;
}

/// A host that plays an exercise again may give a change a frame early or late.
bool Clock::isRepeat(const Stretch& next, double hostTime) const {
    const double slack = std::min(hostTime, _hostTime) < _latestHostTime && hostTime != _hostTime ? 0.1 : 0.0;
    for (std::size_t index = countUpTo(hostTime - slack), last = countUpTo(hostTime + slack); index <= last; ++index)
        if (const Stretch& each = index == 0 ? _first : _later[index - 1];
            each.speed == next.speed && each.isPaused == next.isPaused)
            return true;
    return false;
}

void Clock::change(Stretch next) {
    dropFuture();
    const Stretch last = stretch();
    const bool hasRun = _startTime && _latestHostTime >= _hostTime && _hostTime > *_startTime;
    next.lead = hasRun ? last.lead + (_hostTime - *_startTime) * (last.speed - next.speed) : 0.0;
    _latestHostTime = std::min(_latestHostTime, _hostTime);
    if (_beginsAtNextTick || (_current > 0 && last.hostTime == _hostTime)) {
        stretch() = next;
    } else {
        _later.push_back(next);
        ++_current;
    }

    // The frame after a pause still shows its moment.
    _beginsAtNextTick = _beginsAtNextTick || (last.isPaused && !next.isPaused);
}

void Clock::setSpeed(double speed, double time) {
    if (speed >= 0.0 && std::isfinite(speed))
        _waiting = std::make_unique<Stretch>(Stretch{_hostTime, time, speed, isPaused()});
}

void Clock::setPaused(bool paused, double time) {
    _waiting = std::make_unique<Stretch>(Stretch{_hostTime, time, speed(), paused});
}

void Clock::noteWork(double seconds, std::uint64_t steps, double step) {
    const bool isSlow = seconds * speed() > 0.8 * step * static_cast<double>(steps);
    _slowUpdates = static_cast<std::uint8_t>(isSlow ? std::min(_slowUpdates + 1, 2) : 0);
}

double Clock::limit(double from, double to, double step, double referenceTime) {
    constexpr double mostSteps = 4.0;
    const double realTimeGained = referenceTime - std::exchange(_referenceTime, referenceTime);
    const bool followsRealTime = std::abs(_hostTimeGained - realTimeGained) < 0.1 * realTimeGained;
    if (_slowUpdates < 2 || !followsRealTime || _startTime || to - from <= mostSteps * step) return to;
    change({_hostTime, from + mostSteps * step, speed(), false});
    return stretch().time;
}

} // namespace osgParticleLesson
