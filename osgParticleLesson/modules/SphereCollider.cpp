#include "modules/Colliding.h"

namespace osgParticleLesson::modules {
namespace {

Contact touchSphere(Float radius, bool inside, const Vec3& from, const Vec3& travel, Float skin) {
    const double outwards = inside ? -1.0 : 1.0;
    const Float squared = dot(travel, travel);
    const Float reach = radius + skin * outwards;
    // Measuring from the point of closest approach keeps the precision that the quadratic formula would lose.
    const Float closest = -dot(from, travel) / max(squared, 1e-30);
    const Vec3 miss = from + travel * closest;
    const Float chord = reach * reach - dot(miss, miss);
    const Float share = max(closest - outwards * sqrt(max(chord, 0.0) / max(squared, 1e-30)), 0.0);
    const Float gap = (length(from) - radius) * outwards;
    const Boolean meets =
        inside ? (squared > 0.0) & (length(from + travel) > max(reach, length(from))) : (chord > 0.0) & (closest > 0.0);
    const Vec3 normal = normalize(from + travel * share) * outwards;
    // A particle that slides inside must be turned inwards, or its straight path would leave again at once.
    const Vec3 along = (travel - normal * dot(travel, normal)) * (1.0 - min(share, 1.0));
    const Float curving = inside ? min(0.6 * dot(along, along) / max(radius, 1e-9), radius) : Float(0.0);
    return {select(meets & (gap > -skin), inside ? min(share, 1.0) : share, noContact), normal,
            max(skin - gap, 0.0) + curving};
}

} // namespace

ModuleType describeSphereCollider() {
    return outlined(
        outlineSphere,
        describeCollider(
            "SphereCollider", "A solid or hollow sphere, fixed to the emitter.",
            {centerProperty(), leading(number("radius", 1.0, distance, "The sphere's radius.")), sideProperty()},
            [](Recorder& particle) {
                addShape(particle, [radius = particle.number("radius"), inside = particle.chosen("side", "inside")](
                                       const Vec3& from, const Vec3& travel, Float skin) {
                    return touchSphere(radius, inside, from, travel, skin);
                });
            }));
}

} // namespace osgParticleLesson::modules
