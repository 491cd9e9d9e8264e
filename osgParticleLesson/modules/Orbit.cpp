#include "modules/Shapes.h"

namespace osgParticleLesson::modules {
namespace {

void turnRound(Recorder& particle) {
    const Vec3 axis = normalize(particle.vector("axis"));
    const Float turn = particle.number("speed") * (1.0 / degreesPerTurn) * particle.dt;
    const Float half = sinTurns(turn * 0.5);
    const auto change = [&](const Vec3& vector) {
        return particle.emitterAxes()(cross(axis, vector) * sinTurns(turn) +
                                      cross(axis, cross(axis, vector)) * (2.0 * half * half));
    };
    particle.setPosition(particle.position() + change(fromCenter(particle)));
    particle.setVelocity(particle.velocity() + change(particle.toEmitter(particle.velocity())));
}

} // namespace

ModuleType describeOrbit() {
    ModuleType type(
        "Orbit", Stage::Update,
        "Turns positions and velocities round an axis, as a turntable does, even through colliders.",
        {centerProperty(), axisProperty(),
         leading(number("speed", 90.0, {-1e6, 1e6, "degrees/s"}, "Anticlockwise, seen from the axis's tip."))},
        turnRound);
    type.recordRender = [](Recorder& particle) {
        // The bound leaves this rotation out, because one step's rotation is small.
        if (!particle.isForBounds) turnRound(particle);
    };
    type.needsEveryStep = true;
    return outlined(outlineTurning, type);
}

} // namespace osgParticleLesson::modules
