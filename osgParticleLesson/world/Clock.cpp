#include "world/Clock.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace osgParticleLesson {

double Clock::tick(double hostTime, double history) {
    _latestHostTime = std::max(_latestHostTime, hostTime);
    _hostTimeGained = hostTime - std::exchange(_hostTime, hostTime);
    if (!_hostTimeAtBase) _hostTimeAtBase = hostTime;
    if (isPaused) return _baseTime;
    if (startTime) return (hostTime - *startTime) * _speed;
    const double time = _baseTime + (hostTime - *_hostTimeAtBase) * _speed;
    if (time >= 0.0 || _latestHostTime - hostTime <= history) return time;

    // The host's clock was put back to before the effect began, so it begins now.
    _hostTimeAtBase = _latestHostTime = hostTime;
    return _baseTime = 0.0;
}

void Clock::holdAt(double time, bool forgetsStartTime) {
    _baseTime = time;
    _hostTimeAtBase.reset();
    if (forgetsStartTime) startTime.reset();
}

void Clock::setSpeed(double newSpeed, double time) {
    if (!(newSpeed >= 0.0 && std::isfinite(newSpeed))) return;
    _baseTime = time;
    if (_hostTimeAtBase) _hostTimeAtBase = _hostTime;
    _speed = newSpeed;
}

void Clock::noteWork(double seconds, std::uint64_t steps, double step) {
    _slowUpdates = seconds * _speed > 0.8 * step * static_cast<double>(steps) ? _slowUpdates + 1 : 0;
}

double Clock::limit(double from, double to, double step, double referenceTime) {
    constexpr double mostSteps = 4.0;
    const double realTimeGained = referenceTime - std::exchange(_referenceTime, referenceTime);
    const bool followsRealTime = std::abs(_hostTimeGained - realTimeGained) < 0.1 * realTimeGained;
    if (_slowUpdates < 2 || !followsRealTime || startTime || to - from <= mostSteps * step) return to;
    _hostTimeAtBase = _hostTime;
    return _baseTime = from + mostSteps * step;
}

} // namespace osgParticleLesson
