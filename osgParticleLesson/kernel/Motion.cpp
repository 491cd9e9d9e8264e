#include "kernel/Motion.h"

namespace osgParticleLesson {
namespace {

/// Below this drag times time, the closed forms suffer cancellation, and their Taylor series is exact to a float.
constexpr double seriesLimit = 0.25;

/// The solution of dv/dt = a - k v over a time t, in terms of x = k t.
struct Decay {
    Float kept;   ///< exp(-x): the share of the velocity that is left.
    Float first;  ///< (1 - kept) / x
    Float second; ///< (1 - first) / x
};

Decay decayOver(Float x, bool surelySmall) {
    Float second = 1.0 / 720.0;
    for (const double factorial : {120.0, 24.0, 6.0, 2.0}) second = 1.0 / factorial - x * second;
    const Float first = 1.0 - x * second;
    const Decay series{1.0 - x * first, first, second};
    if (surelySmall) return series;

    const Boolean small = x < seriesLimit;
    const Float inverse = 1.0 / max(x, seriesLimit);
    const Float kept = exp(-x);
    const Float exactFirst = (1.0 - kept) * inverse;
    return {select(small, series.kept, kept), select(small, series.first, exactFirst),
            select(small, series.second, (1.0 - exactFirst) * inverse)};
}

Vec3 recordForcesFirst(Recorder& recorder) {
    const Recorder::Motion& motion = recorder.motion;
    const double step = recorder.emitter.step;
    const Vec3 airspeed = recorder.velocity() - motion.wind;
    const Float lost = (motion.drag + motion.quadraticDrag * length(airspeed)) * step;
    // Drag strong enough to reverse the airspeed removes 80% of it instead.
    recorder.setVelocity(recorder.velocity() + motion.acceleration * step - airspeed * select(lost > 1.0, 0.8, lost));
    const Vec3 travel = recorder.velocity() * (motion.pace * step);
    recorder.setPosition(recorder.position() + travel);
    return travel;
}

} // namespace

Vec3 recordMotion(Recorder& recorder, bool withinOneStep) {
    Recorder::Motion& motion = recorder.motion;
    const Float dt = recorder.dt;
    motion.wind = motion.wind + recorder.uprightAxes()(Recorder::inputVector(input::Wind)) * motion.hostWind;
    if (motion.forcesFirst && withinOneStep) return recordForcesFirst(recorder);
    // Quadratic drag is linearised at the airspeed of the step's midpoint.
    const Vec3 airspeed = recorder.velocity() - motion.wind;
    const Float slowing = 1.0 + (motion.drag + motion.quadraticDrag * length(airspeed)) * (dt * 0.5);
    motion.drag = motion.drag + motion.quadraticDrag * (length(airspeed + motion.acceleration * (dt * 0.5)) / slowing);
    motion.acceleration = motion.acceleration + motion.wind * motion.drag;

    const std::optional<float> knownDrag = known(motion.drag);
    const Decay decay = decayOver(motion.drag * dt,
                                  withinOneStep && knownDrag &&
                                      *knownDrag * recorder.emitter.step * recorder.emitter.stepMultiple < seriesLimit);
    const Vec3 velocity = recorder.velocity();
    const Float span = dt * motion.pace;
    const Vec3 travel = motion.euler
                            ? velocity * span
                            : velocity * (decay.first * span) + motion.acceleration * (decay.second * dt * span);
    recorder.setPosition(recorder.position() + travel);
    recorder.setVelocity(velocity * decay.kept + motion.acceleration * (decay.first * dt));
    return travel;
}

} // namespace osgParticleLesson
