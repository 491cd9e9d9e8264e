#include "kernel/Geodesy.h"
#include "modules/Describe.h"

namespace osgParticleLesson::modules {
namespace {

GroundPlace groundPlaceOf(const Recorder& particle, const Vec3& position) {
    return {particle.emitter.firstGeodesyInput, particle.vectorAt(attribute::Anchor), position};
}

void moveToHeight(Recorder& particle, Float height) {
    const GroundPlace place = groundPlaceOf(particle, particle.position());
    particle.setPosition(particle.position() + place.rise() * (height - place.height()));
}

/// Lambert's azimuthal projection, which keeps areas, takes the emitter's level plane to the globe.
void bendBirth(Recorder& particle) {
    const Placement placed = particle.placement();
    const Vec3 origin = cancel(placed.anchor, particle.vectorAt(attribute::Anchor)) + placed.endOrigin;
    const GroundPlace emitter = groundPlaceOf(particle, origin);
    const Vec3 up = emitter.rise();
    const Vec3 offset = particle.position() - origin;
    const Float above = dot(offset, up) / dot(up, up);
    const Vec3 level = offset - up * above;
    const Float radius = emitter.input(geodesy::Radius);
    const Float squaredSine = min(dot(level, level) / (dot(up, up) * max(4.0 * radius * radius, 1.0)), 1.0);
    const Float bend = select(emitter.isOnGlobe(), squaredSine, 0.0);
    particle.setPosition(origin + level * sqrt(1.0 - bend) - up * (2.0 * radius * bend));
    moveToHeight(particle, particle.moduleAttribute("height", 0.0F) = emitter.height() + above);
}

void keepHeight(Recorder& particle) {
    const Vec3 up = groundPlaceOf(particle, particle.position()).rise();
    Float& height = particle.moduleAttribute("height", 0.0F);
    height = height + dot(particle.velocity(), up) / dot(up, up) *
                          (particle.dt * particle.motion.pace * particle.number("climb"));
    moveToHeight(particle, height);
}

} // namespace

ModuleType describeFollowGlobe() {
    ModuleType type("FollowGlobe", Stage::Update,
                    "Bends the emitter's level planes round the globe, so that particles keep their height. The "
                    "emitter's space becomes the world. A disc "
                    "whose radius is the globe's diameter covers it evenly.",
                    {number("climb", 1.0, fraction, "The share of the upward velocity that changes the height.")},
                    keepHeight);
    type.phase = ModuleType::Phase::AfterMotion;
    type.recordBirth = bendBirth;
    type.needsEveryStep = true;
    type.configure = [](const Module& /*module*/, EmitterContext& emitter) {
        emitter.world = true;
        emitter.reserveGeodesy();
    };
    return fixing(Quantity::None, type);
}

} // namespace osgParticleLesson::modules
