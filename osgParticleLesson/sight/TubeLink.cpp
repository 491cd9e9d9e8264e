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

/// How a link ends: at a plane that it shares with its neighbour, or else in a round cap.
struct LinkEnding {
    /// `outwards` is the link's direction at that end.
    LinkEnding(const osg::Vec3f& end, const std::optional<osg::Vec3f>& neighbour, const osg::Vec3f& outwards)
        : cap(neighbour ? 0.0F : 1.0F), normal(outwards) {
        osg::Vec3f onwards = neighbour.value_or(end) - end;
        onwards.normalize();
        if (onwards * outwards >= 0.5F) normal += onwards;
    }

    float cap;
    osg::Vec3f normal; ///< It points out of the link.
};

float profileAt(float squaredRadius) { return 0.9375F * osg::square(std::max(1.0F - squaredRadius, 0.0F)); }

} // namespace

void TubeLink::cross(const osg::Vec3f& direction, float start, const osg::Vec3f& up,
                     const std::function<void(float, float)>& take) const {
    osg::Vec3f axis = second.center - first.center;
    const float span = axis.normalize();
    if (!(span > 0.0F)) return;
    const LinkEnding entry(first.center, before, -axis);
    const LinkEnding exit(second.center, after, axis);
    const osg::Vec3f from = axis * (first.center * axis) - first.center;
    const osg::Vec3f way = direction - axis * (direction * axis);
    LineRange range{start, 1e30F};
    range.keepAbove(entry.cap * first.radius + first.center * entry.normal, -direction * entry.normal);
    range.keepAbove(exit.cap * second.radius + second.center * exit.normal, -direction * exit.normal);
    range.keepWithin(std::max(first.radius, second.radius), from, way);
    if (!(range.first < range.last)) return;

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
    const float chord = range.last - range.first;
    const int samples =
        static_cast<int>(std::clamp(4.0F * chord / std::max({first.radius, second.radius, 1e-9F}), 8.0F, 64.0F));
    const float stride = chord / static_cast<float>(samples);
    for (int sample = 0; sample < samples && stride > 0.0F; ++sample) {
        const float distance = range.first + (static_cast<float>(sample) + 0.5F) * stride;
        const float share = shareAt(distance);
        const float radius = std::max(mixed(&End::radius, share), 1e-9F);
        const float split = mixed(&End::split, share);
        const float area = osg::square(1.0F - split);
        const float along = (direction * distance - first.center) * axis;
        const float inCap = std::min(along, 0.0F) * entry.cap + std::max(along - span, 0.0F) * exit.cap;
        const osg::Vec3f across = (from + way * distance + axis * inCap) / radius;
        const float density = (profileAt((across - side * split).length2() / area) +
                               profileAt((across + side * split).length2() / area)) /
                              (2.0F * area);
        if (density > 0.0F) take(distance, -std::expm1(-density * mixed(&End::density, share) * stride / radius));
    }
}

} // namespace osgParticleLesson
