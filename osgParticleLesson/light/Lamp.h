#pragma once

#include <osg/Vec3d>

#include <algorithm>
#include <cmath>

namespace osgParticleLesson {

/// A light at a place. At a distance d it is as bright as `color` / (d² + radius²).
struct Lamp {
    /// A lamp is left out where it is fainter than this.
    static constexpr double faintest = 0.01;

    float power() const { return std::max({color.x(), color.y(), color.z()}); }

    osg::Vec3d place;
    osg::Vec3f color;
    float radius = 0.0F;
};

/// The centre and the spread of some light. Places are measured from an origin near them.
struct LightSum {
    void add(const osg::Vec3f& place, float radius, const osg::Vec3f& light) {
        const float weight = light.x() + light.y() + light.z();
        color += light;
        places += osg::Vec3d(place) * weight;
        squaredPlaces += osg::Vec3d(place).length2() * weight;
        squaredRadii += radius * radius * weight;
    }

    double weight() const { return color.x() + color.y() + color.z(); }

    /// The variance of the places.
    double squaredSpread() const { return squaredPlaces / weight() - (places / weight()).length2(); }

    Lamp lampFrom(const osg::Vec3d& origin) const {
        return {origin + places / weight(), color,
                static_cast<float>(std::sqrt(std::max(squaredSpread() + squaredRadii / weight(), 1e-4)))};
    }

    osg::Vec3f color;
    osg::Vec3d places;
    double squaredPlaces = 0.0;
    double squaredRadii = 0.0;
};

} // namespace osgParticleLesson
