#pragma once

#include "gpu/GpuReport.h"
#include "render/ViewItem.h"

#include <osgParticleLesson/ParticleDrawable.h>

#include <osg/RenderInfo>

namespace osgParticleLesson {

/// The private side of a ParticleDrawable. The drawable stands for one batch of all its node's instances, and draws
/// those whose leaf is being drawn.
struct DrawableSource {
    /// Makes some items of one material those that drawables draw in that state, for a scope.
    class ScopedItems {
    public:
        ScopedItems(osg::State& state, Span<const ViewItem> items);
        ScopedItems(const ScopedItems&) = delete;
        ScopedItems& operator=(const ScopedItems&) = delete;
        ~ScopedItems() { _current = _outer; }

    private:
        Span<const ViewItem>& _current;
        Span<const ViewItem> _outer;
    };

    /// With no material it draws nothing and is never culled: it only prepares the context for each frame, or gives the
    /// DriverSupport.
    static osg::ref_ptr<ParticleDrawable> makeDrawable(const std::shared_ptr<const CompiledEffect>& compiled,
                                                       const Material* material);

    /// Whether the host has left the state set and the callbacks of a drawable of that material alone.
    static bool isStock(const ParticleDrawable& drawable, const Material& material);

    /// It does not tell the drawable's parents, so the caller must see that their bounds are dirty.
    static void setBox(ParticleDrawable& drawable, const osg::BoundingBox& box);

    /// Sets the particles that it reports to an osgUtil::Statistics. Any thread may call it.
    static void setCount(const ParticleDrawable& drawable, std::size_t count) {
        drawable._source->count.store(count, std::memory_order_relaxed);
    }

    /// Draws the state's items, in the state that is applied.
    static void draw(osg::RenderInfo& renderInfo);

    std::shared_ptr<const CompiledEffect> compiled; ///< It owns the material.
    const Material* material = nullptr;
    mutable std::atomic<std::size_t> count{0};
};

/// The vertices that some particles stand for in a viewer's statistics.
struct VertexCounts {
    void add(const Look& look, std::size_t particles);

    /// Tells the functor, if it is an osgUtil::Statistics. Any other would read vertices, and there are none.
    void report(osg::PrimitiveFunctor& functor) const;

    std::size_t ofTriangles = 0;
    std::size_t ofPoints = 0;
};

} // namespace osgParticleLesson
