#pragma once

#include "gpu/GpuReport.h"
#include "render/Material.h"
#include "render/Slice.h"

#include <osgParticleLesson/ParticleDrawable.h>

namespace osgParticleLesson {

/// What a ParticleDrawable draws.
struct DrawableSource {
    /// With no material it draws nothing and is never culled: it only prepares the context for each frame, or gives the
    /// driver's verdict.
    static osg::ref_ptr<ParticleDrawable> makeDrawable(DrawableSource source);

    /// Null for one that a host has made.
    static const DrawableSource* of(const ParticleDrawable& drawable) { return drawable._source.get(); }

    /// Makes the drawable's box hold this one. If that changes it, it is true, and the caller must dirty the bound.
    static bool fit(ParticleDrawable& drawable, const osg::BoundingBoxd& box);

    void draw(osg::RenderInfo& renderInfo, const Slice& slice) const;

    std::shared_ptr<const CompiledEffect> compiled;
    std::shared_ptr<FrameQueue> frames;
    const ParticleSource* particles = nullptr;
    const Material* material = nullptr;
    std::shared_ptr<GpuReport>
        verdictWanted{}; ///< If not null, each draw tells it whether the driver could run the effect.
};

} // namespace osgParticleLesson
