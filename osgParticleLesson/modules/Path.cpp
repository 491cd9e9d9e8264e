#include "modules/Describe.h"

namespace osgParticleLesson::modules {

namespace {

void followPath(Recorder& particle, Float ageAfter) {
    const Float age = particle.age;
    particle.age = ageAfter - particle.dt;
    const Vec3 before = particle.vector("offset");
    particle.age = ageAfter;
    particle.setPosition(particle.position() + particle.emitterAxes()(particle.vector("offset") - before));
    particle.age = age;
}

} // namespace

ModuleType describePath() {
    ModuleType type("Path", Stage::Update,
                    "Carries particles along a path, on top of their own motion, even through colliders.",
                    {vector("offset", {}, coordinate, "Along the emitter's axes. Curves over life trace the path.")},
                    [](Recorder& particle) { followPath(particle, particle.age + particle.dt * 0.5); });
    type.recordRender = [](Recorder& particle) {
        // The bound leaves this movement out, because one step's movement is small.
        if (!particle.isForBounds) followPath(particle, particle.age);
    };
    type.needsEveryStep = true;
    return type;
}

} // namespace osgParticleLesson::modules
