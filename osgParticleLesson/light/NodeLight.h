#pragma once

#include "light/Silhouette.h"
#include "sim/Frame.h"

namespace osgParticleLesson {

/// A particle, as something that casts a shadow.
struct Puff {
    osg::Vec3f place; ///< It is measured from its node's origin, along the world's axes.
    float radius;
    float crossSection; ///< Its optical depth summed over its area, in square metres.
};

/// A light at a place. At a distance d it is as bright as `color` / (d² + radius²).
struct Lamp {
    float power() const { return std::max({color.x(), color.y(), color.z()}); }

    osg::Vec3d place;
    osg::Vec3f color;
    float radius = 0.0F;
};

/// One node's part in a scene's light, in one frame.
struct NodeLight {
    struct Source {
        NodeLight* light;
        const Frame* frame;
    };

    /// Reads the frames of instances of one effect together. It takes at most about a thousand particles from each
    /// emitter of each, which stand for the rest.
    static void read(Span<const Source> sources, const std::vector<Silhouette>& silhouettes);

    osg::Vec3d origin; ///< An anchor in the world, which stays put while the node moves a little.
    std::vector<Puff> puffs;
    Lamp lamp; ///< The node's light, placed in the world. It is black if the node gives none.
};

} // namespace osgParticleLesson
