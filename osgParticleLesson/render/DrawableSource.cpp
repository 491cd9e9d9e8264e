#include "render/DrawableSource.h"

#include "gpu/GpuContext.h"
#include "host/HostState.h"
#include "host/PositionalState.h"
#include "render/ParticlePass.h"
#include "render/Reduction.h"
#include "render/Statistics.h"
#include "render/order/TransparentBin.h"

#include <osg/GraphicsContext>

#include <algorithm>

namespace osgParticleLesson {
namespace {

bool keepsPixels(const Material& material) {
    return std::any_of(material.members.begin(), material.members.end(),
                       [](const Material::Member& member) { return member.emitter->look.keepsPixels; });
}

/// OSG's own culling cannot be switched on and off in a worker thread, so this stands in for it.
bool isOutOfView(const DrawableSource& source, const osg::Drawable& drawable, osgUtil::CullVisitor& visitor) {
    return source.material->style.depth.clamps && source.isCullable.value.load(std::memory_order_relaxed) != 0 &&
           !keepsPixels(*source.material) && visitor.isCulled(DrawableSource::boxOf(drawable));
}

/// Tells the frames if a thread of their own will draw them, and has the transparent bin draw its particles
/// together. Having a callback also keeps osgUtil::Optimizer from merging sibling drawables.
struct ParticleCullCallback : osg::DrawableCullCallback {
    bool cull(osg::NodeVisitor* visitor, osg::Drawable* drawable, osg::RenderInfo* renderInfo) const override {
        const DrawableSource& source = *DrawableSource::of(*static_cast<ParticleDrawable*>(drawable));
        const osg::GraphicsContext* context =
            renderInfo && renderInfo->getState() ? renderInfo->getState()->getGraphicsContext() : nullptr;
        if (context && context->getGraphicsThread()) source.frames->expectDrawThread();
        if (!source.material || !visitor->asCullVisitor()) return false;
        // OSG would apply the state above each haze, only for it to draw nothing.
        if (source.material->isHaze && !host::mayAllowHaze(visitor->asCullVisitor()->getCurrentStateGraph()))
            return true;
        if (isOutOfView(source, *drawable, *visitor->asCullVisitor())) return true;
        host::noteRenderStage(*visitor->asCullVisitor());
        if (!source.material->isOpaque && !source.material->isHaze)
            takeOverTransparentBin(*visitor->asCullVisitor(), *source.material->stateSet);
        return false;
    }
};

} // namespace

osg::ref_ptr<ParticleDrawable> DrawableSource::makeDrawable(DrawableSource source) {
    static const osg::ref_ptr cullCallback = new ParticleCullCallback;
    const Material* const material = source.material;
    osg::ref_ptr drawable = new ParticleDrawable;
    drawable->_source = std::make_shared<const DrawableSource>(std::move(source));

    // Draw reads only published frames, so the next update need not wait for it.
    drawable->setDataVariance(osg::Object::STATIC);
    drawable->setCullCallback(cullCallback);
    drawable->setCullingActive(material && !material->style.depth.clamps && !keepsPixels(*material));
    if (!material) return drawable;
    drawable->setName(material->members[0].emitter->config->getName());
    drawable->setStateSet(material->stateSet);
    return drawable;
}

/// Changing a bound makes every ancestor recompute its own, so the box has slack and seldom changes.
bool DrawableSource::fit(ParticleDrawable& drawable, const osg::BoundingBoxd& box, std::size_t count) {
    drawable._source->particleCount.value.store(count, std::memory_order_relaxed);
    if (!box.valid()) return false;
    constexpr double slack = 0.04;
    constexpr double loosest = 1.5;
    osg::BoundingBox& known = drawable._box;
    if (known.contains(box._min) && known.contains(box._max) && known.radius2() <= loosest * loosest * box.radius2())
        return false;
    const double rounding = 1e-6 * std::max(box._min.length(), box._max.length());
    const osg::Vec3d margin = (box._max - box._min) * slack + osg::Vec3d(rounding, rounding, rounding);
    known.set(box._min - margin, box._max + margin);
    drawable._boundingSphereComputed = false;
    return true;
}

FrameQueue::Reader DrawableSource::read(const osg::State& state, std::thread::id thread) const {
    frames->noteDrawThread(thread);
    return {*frames, state.getFrameStamp() ? state.getFrameStamp()->getFrameNumber() : ~0U};
}

void DrawableSource::draw(osg::RenderInfo& renderInfo) const {
    const StandardFloatMode mode;
    const statistics::Sink statistics(renderInfo.getView(), renderInfo.getState()->getFrameStamp());
    const statistics::Timer timer(statistics);
    if (material && material->needsSort) {
        thread_local ParticlePass pass;
        pass.start(1);
        pass.add(*this, nullptr, 0, DrawNeeds::of(*renderInfo.getState()));
        pass.draw(renderInfo, 0, nullptr);
    } else {
        StreamBuffer::Range uploaded;
        drawArray(renderInfo, {}, uploaded);
    }
}

void DrawableSource::drawArray(osg::RenderInfo& renderInfo, const Slice& slice, StreamBuffer::Range& uploaded) const
    try {
    osg::State& state = *renderInfo.getState();
    const FrameQueue::Reader reader = read(state);
    const Frame* const frame = reader.frame();
    if (!frame || frame->isBlank) return;
    if (reportAwaitingSupport) reportAwaitingSupport->give(GpuContext::judge(state, *compiled));
    if (!particles->prepare(state, compiled, *frame) || !material) return;
    if (material->isHaze && !host::allowsHaze(renderInfo)) return;
    const View view(state.getModelViewMatrix(), *frame);
    thread_local std::vector<Run> runs;
    runs.clear();
    particles->gather(state, compiled, view, *material, uploaded, runs);
    if (particles->isOnProcessor() &&
        (runs.empty() ? 0 : runs[0].count) < frame->particlesAs<CpuFrame>().emitters[material->members[0].index].count)
        frames->noteCutShort();
    if (runs.empty()) return;
    const int divisor = material->canBeReduced() ? DrawNeeds::of(state).resolutionDivisor : 1;
    if (divisor > 1) frames->wantSample();
    const Footprint footprint =
        divisor > 1 ? measureFootprint(*compiled, *material, view, screenOf(state)) : Footprint();

    // An array is not cut by distance, so all of it is drawn at the lower resolution.
    const Reduction reduction(renderInfo, footprint, divisor);
    for (const Run& run : runs)
        if (const auto fault = submitArray(renderInfo, *material, view, run, {slice, {}, reduction.target()}))
            frames->noteFault(*fault);
} catch (const std::bad_alloc&) {
    frames->noteCutShort();
}

} // namespace osgParticleLesson
