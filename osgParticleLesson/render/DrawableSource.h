#pragma once

#include "gpu/GpuReport.h"
#include "render/Material.h"
#include "render/order/Slice.h"

#include <osgParticleLesson/ParticleDrawable.h>

#include <osg/RenderInfo>

namespace osgParticleLesson {

/// What a ParticleDrawable draws.
struct DrawableSource {
    /// With no material it draws nothing and is never culled: it only prepares the context for each frame, or gives the
    /// DriverSupport.
    static osg::ref_ptr<ParticleDrawable> makeDrawable(DrawableSource source);

    /// Returns null for a drawable that a host has constructed.
    static const DrawableSource* of(const ParticleDrawable& drawable) { return drawable._source.get(); }

    /// `drawable` must be a ParticleDrawable.
    static const osg::BoundingBox& boxOf(const osg::Drawable& drawable) {
        return static_cast<const ParticleDrawable&>(drawable)._box;
    }

    /// Notes how many particles the drawable has, and makes its box hold this one. It does not tell the drawable's
    /// parents, so any thread may call it, and the caller must see that their bounds are dirty. True if the box has
    /// changed.
    static bool fit(ParticleDrawable& drawable, const osg::BoundingBoxd& box, std::size_t count);

    /// The number of particles at the last step, or an upper bound on it.
    std::size_t count() const { return particleCount.value.load(std::memory_order_relaxed); }

    /// The frame that this state is drawing, in that thread.
    FrameQueue::Reader read(const osg::State& state, std::thread::id thread = std::this_thread::get_id()) const;

    /// Draws it by itself, in the state that is applied.
    void draw(osg::RenderInfo& renderInfo) const;

    /// Draws one slice of an unsorted array, in the state that is applied. Slices of one view share `uploaded`.
    void drawArray(osg::RenderInfo& renderInfo, const Slice& slice, StreamBuffer::Range& uploaded) const;

    /// A number that a draw or cull thread may read while the next update writes it. A copy starts at 0.
    struct Count {
        Count() = default;
        Count(const Count& /*other*/) {}
        mutable std::atomic<std::size_t> value{0};
    };

    std::shared_ptr<const CompiledEffect> compiled;
    std::shared_ptr<FrameQueue> frames;
    const ParticleSource* particles = nullptr;
    const Material* material = nullptr;

    /// If this is not null, each draw reports to it whether the driver could run the effect.
    std::shared_ptr<GpuReport> reportAwaitingSupport{};

    Count particleCount{};
    Count isCullable{}; ///< For particles that do not always have a bound, it is 1 while the box is known to hold them.
};

} // namespace osgParticleLesson
