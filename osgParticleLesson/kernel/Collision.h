#pragma once

#include "kernel/Recorder.h"

/// Records how particles collide with the recorder's obstacles.
namespace osgParticleLesson {

/// A step as it would go with nothing in the way.
struct Flight {
    Vec3 position; ///< At its start.
    Vec3 velocity;
    Vec3 travel;
};

/// The first impact of a step.
struct Impact {
    Boolean happens;
    Boolean stopsEmitter;
    Float moment;  ///< The share of the step that had passed.
    Vec3 position; ///< Measured as an obstacle's points are.
    Vec3 normal;
    Boolean kills;
};

/// What to add to a particle's position to measure it as an obstacle's points are.
Vec3 anchorOffset(const Recorder& recorder);

/// Whether recordCollisions() could make any difference to the flight.
Boolean recordProbe(Recorder& recorder, const Flight& flight);

/// Follows the flight through its contacts, and sets the position and velocity at its end.
Impact recordCollisions(Recorder& recorder, const Flight& flight);

/// Stores the share of the next step that the particle can travel before it meets an obstacle, so that it is never
/// drawn beyond one.
void recordClearance(Recorder& recorder);

/// The share of a step that recordClearance() has stored, or 1 if the emitter has no obstacles.
Float clearanceOf(Recorder& recorder);

} // namespace osgParticleLesson
