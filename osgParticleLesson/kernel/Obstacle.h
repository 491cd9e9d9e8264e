#pragma once

#include "kernel/Intrinsics.h"

#include <functional>

namespace osgParticleLesson {

/// Particles are kept this far from surfaces, in metres, so that rounding cannot carry them through. It grows by
/// `skinGrowth` for each metre from the origin.
inline constexpr double skinAtOrigin = 1e-4;
inline constexpr double skinGrowth = 1e-6;

/// Any share above 1 means that there is no contact.
inline constexpr double noContact = 2.0;

/// The first place at which a segment that is closing on a surface comes within the skin of it.
struct Contact {
    Float share = noContact; ///< Of the segment.
    Vec3 normal;             ///< Of unit length, towards the particle.
    Float depth;             ///< How far within the skin the particle already is.
};

inline Contact nearer(const Contact& a, const Contact& b) {
    const Boolean second = b.share < a.share;
    return {min(a.share, b.share), select(second, b.normal, a.normal), select(second, b.depth, a.depth)};
}

inline Float skinAt(const Vec3& point) {
    return skinAtOrigin + skinGrowth * max(max(abs(point.x), abs(point.y)), abs(point.z));
}

/// The contact with a flat wall that is `gap` away, when the segment comes `closing` nearer to it. A segment that
/// starts behind the wall has none.
inline Contact touchWall(const Vec3& normal, Float gap, Float closing, Float skin) {
    const Boolean touches = (gap > -skin) & (closing > 0.0) & (gap - closing < skin);
    return {select(touches, max(gap - skin, 0.0) / max(closing, 1e-30), noContact), normal, max(skin - gap, 0.0)};
}

/// What a collider module hands over. Points are in the emitter's space, measured from input::Anchor in the world.
struct Obstacle {
    enum class Response { Bounce, Stick, Kill };

    /// Finds a segment's first contact with the surface as that is at the end of the step.
    std::function<Contact(const Vec3& from, const Vec3& travel)> sweep;
    /// How far the step moves the obstacle's material at a point.
    std::function<Vec3(const Vec3& point)> carry;
    Response response = Response::Bounce;
    Float bounce;
    Float slide;
    bool mirrors = false;
    bool stopsEmitter = false;
};

} // namespace osgParticleLesson
