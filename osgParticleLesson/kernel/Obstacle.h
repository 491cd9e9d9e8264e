#pragma once

#include "kernel/Intrinsics.h"

#include <functional>

namespace osgParticleLesson {

/// The skin, or collision margin: particles are kept this far from surfaces, in metres, so that rounding cannot carry
/// them through. It grows by `skinGrowth` for each metre from the origin.
inline constexpr double skinAtOrigin = 1e-4;
inline constexpr double skinGrowth = 1e-6;

/// Any time of impact above 1 means that there is no contact.
inline constexpr double noContact = 2.0;

/// The result of a sweep: where a segment that approaches a surface first enters its skin.
struct Contact {
    Float share = noContact; ///< Time of impact, as a fraction of the segment.
    Vec3 normal;             ///< Unit length, pointing to the particle's side.
    Float depth;             ///< Penetration depth into the skin.
};

inline Contact nearer(const Contact& a, const Contact& b) {
    const Boolean second = b.share < a.share;
    return {min(a.share, b.share), select(second, b.normal, a.normal), select(second, b.depth, a.depth)};
}

inline Float skinAt(const Vec3& point) {
    return skinAtOrigin + skinGrowth * max(max(abs(point.x), abs(point.y)), abs(point.z));
}

/// Sweeps a segment against a plane. `gap` is the signed distance at the start, and `closing` is how much the segment
/// reduces it. A segment that starts behind the plane has no contact.
inline Contact touchWall(const Vec3& normal, Float gap, Float closing, Float skin) {
    const Boolean touches = (gap > -skin) & (closing > 0.0) & (gap - closing < skin);
    return {select(touches, max(gap - skin, 0.0) / max(closing, 1e-30), noContact), normal, max(skin - gap, 0.0)};
}

/// A collider, as its module describes it to the compiler. Points are in the emitter's space; in world space they are
/// measured from input::Anchor.
struct Obstacle {
    enum class Response { Bounce, Stick, Kill };

    /// Finds a segment's first contact with the surface, in its pose at the end of the step.
    std::function<Contact(const Vec3& from, const Vec3& travel)> sweep;
    /// The displacement of the obstacle at `point` during the step.
    std::function<Vec3(const Vec3& point)> carry;
    Response response = Response::Bounce;
    Float bounce;
    Float slide;
    bool mirrors = false;
    bool stopsEmitter = false;
    std::size_t module = 0;
};

} // namespace osgParticleLesson
