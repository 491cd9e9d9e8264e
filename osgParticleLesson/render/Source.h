#pragma once

#include "cpu/Frame.h"
#include "render/Material.h"
#include "render/Slice.h"

#include <osgParticleLesson/ParticleDrawable.h>

namespace osgParticleLesson {

/// What a ParticleDrawable draws.
struct DrawableSource {
    /// With no material it draws nothing and is never culled: it takes the GPU's steps, or finds out whether the driver
    /// could.
    static osg::ref_ptr<ParticleDrawable> makeDrawable(DrawableSource source);

    /// Null for one that a host has made.
    static const DrawableSource* of(const ParticleDrawable& drawable) { return drawable._source.get(); }

    static const osg::BoundingBox* boxOf(const ParticleDrawable& drawable) { return &drawable._box; }

    /// Makes the drawable's box hold this one. If that changes it, it is true, and the caller must dirty the bound.
    static bool fit(ParticleDrawable& drawable, const osg::BoundingBoxd& box);

    void draw(osg::RenderInfo& renderInfo, const Slice& slice) const;

    std::shared_ptr<const Program> program;
    std::shared_ptr<FrameQueue> frames;
    const Material* material = nullptr;
};

} // namespace osgParticleLesson
