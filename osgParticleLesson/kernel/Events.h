#pragma once

#include "kernel/Collision.h"

namespace osgParticleLesson {

/// The step that a particle has just taken, as triggers see it. A moment is a fraction of the step, from 0 to 1.
struct Passage {
    Flight flight;
    Impact impact;
    Float start;  ///< The moment of the particle's birth, or 0 if it was born before the step.
    Float death;  ///< The moment of its death, or 1 if it survives the step.
    Boolean dies; ///< Whether it dies in the step. Only triggers of the Death phase may read this.
    std::vector<Kernel::Output> outputs;
};

/// When and how often a trigger goes off for a particle, within a step.
struct Firing {
    Boolean happens;
    Float moment = 1.0;
    Float times = 1.0;
    Float lastMoment = moment;
};

/// The moment, as a fraction of the step, at which the particle was `age` seconds old.
inline Float momentOfAge(const Recorder& recorder, Float age) {
    return 1.0 - (recorder.age - age) * (1.0 / recorder.emitter.step);
}

/// Records the reaction of the current trigger module. With `once`, only the first firing in a life counts.
void recordFiring(Recorder& recorder, const Firing& firing, bool once);

/// Keeps a frozen particle at `before`.
void recordFreeze(Recorder& recorder, const Vec3& before);

} // namespace osgParticleLesson
