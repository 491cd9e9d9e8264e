#pragma once

#include <osg/Vec3d>
#include <osg/Vec4f>

#include <cstdint>

namespace osgParticleLesson {

/// One particle from a host's own model or data; see ParticleNode::setParticles().
struct SuppliedParticle {
    /// The `id` of a particle that cannot be followed from one set to the next.
    static constexpr std::uint64_t noId = ~std::uint64_t{0};

    osg::Vec3d position;                      ///< In the node's coordinates.
    float size = 1.0F;                        ///< Its width, before render modules change it.
    osg::Vec4f color{1.0F, 1.0F, 1.0F, 1.0F}; ///< Before render modules change it.
    float progress = 0.5F;                    ///< Where curves over life are read. It is held from 0 to 1.
    std::uint64_t id = noId;                  ///< Any number below 2^63.
};

} // namespace osgParticleLesson
