#pragma once

#include "kernel/Recorder.h"

/// Records how particles collide with the recorder's obstacles.
namespace osgParticleLesson {

/// A particle's free flight over one step, ignoring obstacles.
struct Flight {
    Vec3 position; ///< At the start of the step.
    Vec3 velocity;
    Vec3 travel;
};

/// The first impact of a step.
struct Impact {
    Boolean happens;
    Boolean stopsEmitter;
    Float moment;  ///< Time of impact, as a fraction of the step.
    Vec3 position; ///< In the coordinates of an Obstacle's points.
    Vec3 normal;
    Boolean kills;
    Float module; ///< As outcome::Module.
};

/// The offset from a particle's stored position to the coordinates of an Obstacle's points.
Vec3 anchorOffset(const Recorder& recorder);

/// A cheap test of whether the particle touches or is stuck to an obstacle, and so needs recordCollisions().
Boolean recordProbe(Recorder& recorder, const Flight& flight);

/// Follows the flight through its contacts, and sets the position and velocity at its end.
Impact recordCollisions(Recorder& recorder, const Flight& flight);

/// Stores the fraction of the next step that the particle can travel before it meets an obstacle, so that extrapolation
/// for drawing never carries it through one.
void recordClearance(Recorder& recorder);

/// The share of a step that recordClearance() has stored, or 1 if the emitter has no obstacles.
Float clearanceOf(Recorder& recorder);

} // namespace osgParticleLesson
