#pragma once

#include "render/Material.h"

namespace osgParticleLesson {

/// One row of the table through which the arrays of many instances share a draw call. arrayParticle.glsl reads it.
struct InstanceRow {
    static std::size_t texelsFor(const Material& material) { return fixedTexels + material.inputTexels(); }

    void write(const Material& material, const View& view, float* target) const;

    static constexpr std::size_t fixedTexels = 12;

    std::size_t particles; ///< The texels from one of its planes to the next.
    const Detail& detail;
    float daylight;
    std::uint32_t lightBlock;
};

/// The node's velocity, in the view.
osg::Vec3f nodeVelocityIn(const View& view);

/// From the upright axes at the node, or at the eye for weather, to the view.
osg::Matrixd uprightToView(const View& view, const Look& look);

} // namespace osgParticleLesson
