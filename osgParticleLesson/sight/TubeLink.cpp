#include "sight/TubeLink.h"

#include <osg/Math>

#include <algorithm>
#include <cmath>

namespace osgParticleLesson {
namespace {

/// A stretch of a line.
struct LineRange {
    /// Keeps the part where `start + rate * t` is positive.
    void keepAbove(float start, float rate) {
        const float crossing = -start / (std::abs(rate) < 1e-12F ? 1e-12F : rate);
        if (rate > -1e-12F) first = std::max(first, crossing);
        else last = std::min(last, crossing);
    }

    /// Keeps the part where `from + way * t` is no longer than `radius`.
    void keepWithin(float radius, const osg::Vec3f& from, const osg::Vec3f& way) {
        const float squared = std::max(way.length2(), 1e-10F);
        const float middle = -(from * way) / squared;
        const float reach = std::sqrt(std::max(radius * radius - (from + way * middle).length2(), 0.0F) / squared);
        first = std::max(first, middle - reach);
        last = std::min(last, middle + reach);
    }

    float first, last;
};

/// The normal of the plane that a link shares with its neighbour.
osg::Vec3f mitreOf(osg::Vec3f neighbour, const osg::Vec3f& axis) {
    neighbour.normalize();
    return neighbour * axis < 0.5F ? axis : axis + neighbour;
}

float profileAt(float squaredRadius) { return 0.9375F * osg::square(std::max(1.0F - squaredRadius, 0.0F)); }

} // namespace

TubeLink::Passage TubeLink::cross(const osg::Vec3f& direction, float length, const osg::Vec3f& up) const {
    osg::Vec3f axis = second.center - first.center;
    const float span = axis.normalize();
    if (!(span > 0.0F)) return {};
    const osg::Vec3f entry = mitreOf(first.center - before, axis);
    const osg::Vec3f exit = mitreOf(after - second.center, axis);
    const osg::Vec3f from = axis * (first.center * axis) - first.center;
    const osg::Vec3f way = direction - axis * (direction * axis);
    LineRange range{0.0F, length};
    range.keepAbove(-first.center * entry, direction * entry);
    range.keepAbove(second.center * exit, -direction * exit);
    range.keepWithin(std::max(first.radius, second.radius), from, way);
    if (!(range.first < range.last)) return {};

    const auto shareAt = [&](float distance) {
        return std::clamp((direction * distance - first.center) * axis / span, 0.0F, 1.0F);
    };
    const auto mixed = [&](float End::*part, float share) {
        return first.*part + (second.*part - first.*part) * share;
    };
    range.keepWithin(std::max(mixed(&End::radius, shareAt(range.first)), mixed(&End::radius, shareAt(range.last))),
                     from, way);
    osg::Vec3f side = up ^ axis;
    side.normalize();
    constexpr int samples = 8;
    const float stride = (range.last - range.first) / samples;
    Passage passage;
    for (int sample = 0; sample < samples && stride > 0.0F; ++sample) {
        const float distance = range.first + (static_cast<float>(sample) + 0.5F) * stride;
        const float share = shareAt(distance);
        const float radius = std::max(mixed(&End::radius, share), 1e-9F);
        const float split = mixed(&End::split, share);
        const float area = osg::square(1.0F - split);
        const osg::Vec3f across = (from + way * distance) / radius;
        const float density = (profileAt((across - side * split).length2() / area) +
                               profileAt((across + side * split).length2() / area)) /
                              (2.0F * area);
        const float depth = density * mixed(&End::density, share) * stride / radius;
        passage.depth += depth;
        passage.distance += depth * distance;
    }
    passage.distance /= std::max(passage.depth, 1e-20F);
    return passage;
}

} // namespace osgParticleLesson
