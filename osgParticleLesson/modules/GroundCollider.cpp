#include "modules/Colliding.h"

namespace osgParticleLesson::modules {
namespace {

void recordGround(Recorder& particle) {
    const Boolean hasScenery = Float(load(Op::Input, input::HasScenery)) > 0.5;
    const Vec3 up = particle.uprightAxes().z;
    const Vec3 floor = obstacleOrigin(particle) + up * particle.number("level");
    Obstacle ground = particle.sceneCollider(sceneryName);
    ground.sweep = [=, meetScenery = ground.sweep](const Vec3& from, const Vec3& travel) {
        Contact flat = touchWall(up, dot(from - floor, up), -dot(travel, up), skinAt(from));
        flat.share = select(hasScenery, noContact, flat.share);
        return nearer(meetScenery(from, travel), flat);
    };
    addObstacle(particle, ground);
}

void outlineGroundCollider(Outliner& pen) {
    pen.center.z() += pen.number("level");
    outlinePlane(pen);
    pen.addLength("level", 0, {}, pen.axis());
}

} // namespace

ModuleType describeGroundCollider() {
    return outlined(
        outlineGroundCollider,
        describeCollider("GroundCollider",
                         "Collides with what the host gave to setScenery(), or else with a level floor.",
                         {number("level", 0.0, coordinate, "With no scenery, the floor's height above the emitter.")},
                         recordGround));
}

} // namespace osgParticleLesson::modules
