#pragma once

#include "modules/Describe.h"

/// Helpers for modules that point a particle along its velocity, and keep that direction once it has stopped.
namespace osgParticleLesson::modules {

/// Whether the particle is faster than a micrometre a second.
inline Boolean isMoving(const Recorder& particle) { return dot(particle.velocity(), particle.velocity()) > 1e-12; }

/// Call it at birth and after each step, to store the last velocity with which the particle moved.
inline void rememberHeading(Recorder& particle) {
    const Boolean moves = isMoving(particle);
    for (int axis = 0; axis < 3; ++axis) {
        Float& stored = particle.drawingAttribute("heading" + std::to_string(axis));
        stored = select(moves, particle.attributes[attribute::Velocity + axis], stored);
    }
}

/// The particle's velocity or, if it is at rest, the last velocity with which it moved.
inline Vec3 headingOf(Recorder& particle) {
    if (particle.isForBounds) return particle.velocity();
    Vec3 last{particle.drawingAttribute("heading0"), particle.drawingAttribute("heading1"),
              particle.drawingAttribute("heading2")};
    if (particle.isAtEye) last = particle.uprightAxes()(last);
    return select(isMoving(particle), particle.velocity(), last);
}

} // namespace osgParticleLesson::modules
