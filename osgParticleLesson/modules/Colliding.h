#pragma once

#include "modules/Describe.h"

/// What the collider modules share.
namespace osgParticleLesson::modules {

inline bool bounces(const Configurable& collider) { return collider.get("response").text == "bounce"; }

/// Describes a collider module. `shape` holds the properties that say where the collider is. They are the same for all
/// particles, so only parameters can vary them.
inline ModuleType describeCollider(const char* name, const char* help, std::vector<PropertyInfo> shape,
                                   void (*record)(Recorder&)) {
    for (PropertyInfo& info : shape) info = byParameters(info);
    shape.insert(
        shape.end(),
        {choice("response", {"bounce", "stick", "kill"}, "What a particle does when it hits."),
         onlyIf(bounces, number("bounce", 0.5, {0.0, 100.0}, "Multiplies the speed along the normal at a bounce.")),
         onlyIf(bounces,
                number("slide", 1.0, {0.0, 100.0}, "Multiplies the speed along the surface at every contact.")),
         rare(onlyIf(
             bounces,
             choice("path", {"rebound", "mirror"},
                    "Whether a bounce finishes its step at the new velocity, or mirrors the rest of the old path."))),
         rare(flag("stopsEmitter", false, "Whether the first hit ends the emitter's births."))});
    ModuleType type(name, Stage::Update, help, std::move(shape), record);
    type.phase = ModuleType::Phase::Obstacle;
    type.isRegion = true;
    return type;
}

inline PropertyInfo sideProperty() {
    return choice("side", {"outside", "inside"}, "The side on which particles are kept. Others do not collide.");
}

/// Adds the obstacle, with the module's response.
inline void addObstacle(Recorder& particle, Obstacle obstacle) {
    using Response = Obstacle::Response;
    obstacle.response = particle.chosen("response", "stick")  ? Response::Stick
                        : particle.chosen("response", "kill") ? Response::Kill
                                                              : Response::Bounce;
    obstacle.bounce = particle.number("bounce");
    obstacle.slide = particle.number("slide");
    obstacle.mirrors = particle.chosen("path", "mirror");
    obstacle.stopsEmitter = particle.value("stopsEmitter").toFlag();
    obstacle.module = particle.moduleIndex();
    particle.obstacles.push_back(std::move(obstacle));
}

/// The emitter's origin, in the coordinates of an Obstacle's points.
inline Vec3 obstacleOrigin(const Recorder& particle) {
    const Placement placed = particle.placement();
    if (!particle.emitter.world || !particle.emitter.variant.spawns) return placed.endOrigin;
    return cancel(placed.anchor, Recorder::inputVector(input::Anchor)) + placed.endOrigin;
}

/// Adds an obstacle that is fixed to the emitter. `sweep` gets points along the emitter's axes, measured from the
/// module's `center`.
inline void addShape(Recorder& particle,
                     const std::function<Contact(const Vec3& from, const Vec3& travel, Float skin)>& sweep) {
    const bool isPlaced = particle.hasPlacement();
    const Vec3 center = particle.vector("center") + particle.origin();
    const Placement placed = particle.placement();
    const Axes inverse = placed.inverse;
    const Vec3 origin = obstacleOrigin(particle);
    Obstacle obstacle;
    obstacle.sweep = [=](const Vec3& from, const Vec3& travel) {
        const Vec3 inEmitter = inverse(from - origin);
        const Float scale = length(inverse.x);
        const Contact contact =
            sweep(inEmitter - center, inverse(travel), max(skinAt(from) * scale, skinAt(inEmitter)));
        return isPlaced ? Contact{contact.share, normalize(inverse.along(contact.normal)), contact.depth / scale}
                        : contact;
    };
    obstacle.carry = [=, world = particle.emitter.world](const Vec3& point) {
        if (!world) return Vec3();
        const Vec3 inEmitter = inverse(point - origin);
        return (placed.endOrigin - placed.startOrigin) + (placed.end(inEmitter) - placed.start(inEmitter));
    };
    addObstacle(particle, obstacle);
}

} // namespace osgParticleLesson::modules
