#include "modules/Colliding.h"

namespace osgParticleLesson::modules {
namespace {

constexpr std::array<Float Vec3::*, 3> boxAxes{&Vec3::x, &Vec3::y, &Vec3::z};

Vec3 alongAxis(Float Vec3::*axis, Float length) {
    Vec3 vector;
    vector.*axis = length;
    return vector;
}

Contact touchBoxFromInside(const Vec3& half, const Vec3& from, const Vec3& travel, Float skin) {
    Contact nearest;
    Boolean isInside = true;
    for (const auto axis : boxAxes) {
        const Float side = select(travel.*axis < 0.0, -1.0, 1.0);
        nearest =
            nearer(nearest, touchWall(alongAxis(axis, -side), half.*axis - from.*axis * side, abs(travel.*axis), skin));
        isInside = isInside & (abs(from.*axis) < half.*axis + skin);
    }
    nearest.share = select(isInside, nearest.share, noContact);
    return nearest;
}

/// Slab test: the segment enters the box when it has crossed the plane of every face that it starts outside of.
Contact touchBoxFromOutside(const Vec3& half, const Vec3& from, const Vec3& travel, Float skin) {
    Contact last{-1.0, {}, {}};
    Float leaves = 1.0;
    // A segment that starts on the surface counts as outside the nearest face.
    const Float widestGap = max(max(abs(from.x) - half.x, abs(from.y) - half.y), abs(from.z) - half.z);
    for (const auto axis : boxAxes) {
        const Float side = select(from.*axis < 0.0, -1.0, 1.0);
        const Float gap = abs(from.*axis) - half.*axis;
        const Contact face = touchWall(alongAxis(axis, side), gap, -side * travel.*axis, skin);
        const Boolean later = ((gap > 0.0) | (gap >= widestGap)) & (face.share > last.share);
        last = {select(later, face.share, last.share), select(later, face.normal, last.normal),
                select(later, face.depth, last.depth)};
        const Float room = half.*axis + 0.25 * skin - from.*axis * select(travel.*axis < 0.0, -1.0, 1.0);
        leaves = min(leaves, room / max(abs(travel.*axis), 1e-20));
    }
    last.share = select((last.share >= 0.0) & (last.share <= leaves), last.share, noContact);
    return last;
}

} // namespace

ModuleType describeBoxCollider() {
    return outlined(
        outlineBox,
        describeCollider(
            "BoxCollider", "A solid box, or the walls of a room, fixed to the emitter.",
            {centerProperty(), leading(vector("size", {1, 1, 1}, distance, "The full lengths along X, Y and Z.")),
             sideProperty()},
            [](Recorder& particle) {
                const auto touch = particle.chosen("side", "inside") ? touchBoxFromInside : touchBoxFromOutside;
                addShape(particle, [touch, half = particle.vector("size") * 0.5](const Vec3& from, const Vec3& travel,
                                                                                 Float skin) {
                    return touch(half, from, travel, skin);
                });
            }));
}

} // namespace osgParticleLesson::modules
