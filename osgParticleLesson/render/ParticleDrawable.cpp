#include <osgParticleLesson/ParticleDrawable.h>

#include "gpu/GpuContext.h"
#include "render/Interleave.h"
#include "render/Source.h"
#include "render/Submit.h"

#include <osg/GraphicsContext>

#include <algorithm>

namespace osgParticleLesson {
namespace {

/// Tells the frames if a thread of their own will draw them, and has the host's transparent objects drawn among the
/// particles. Having a callback also keeps osgUtil::Optimizer from merging sibling drawables.
struct CullWatch : osg::DrawableCullCallback {
    bool cull(osg::NodeVisitor* visitor, osg::Drawable* drawable, osg::RenderInfo* renderInfo) const override {
        const DrawableSource& source = *DrawableSource::of(*static_cast<ParticleDrawable*>(drawable));
        const osg::GraphicsContext* context =
            renderInfo && renderInfo->getState() ? renderInfo->getState()->getGraphicsContext() : nullptr;
        if (context && context->getGraphicsThread()) source.frames->expectDrawThread();
        if (source.material && !source.material->isOpaque && visitor->asCullVisitor())
            interleaveWithHost(*visitor->asCullVisitor());
        return false;
    }
};

} // namespace

ParticleDrawable::ParticleDrawable() { setSupportsDisplayList(false); }

ParticleDrawable::~ParticleDrawable() = default;

ParticleDrawable::ParticleDrawable(const ParticleDrawable& other, const osg::CopyOp& copyop)
    : osg::Geometry(other, copyop), _source(other._source), _box(other._box) {}

void ParticleDrawable::drawImplementation(osg::RenderInfo& renderInfo) const {
    if (_source) _source->draw(renderInfo, {});
}

osg::ref_ptr<ParticleDrawable> DrawableSource::makeDrawable(DrawableSource source) {
    static const osg::ref_ptr watch = new CullWatch;
    const Material* const material = source.material;
    osg::ref_ptr drawable = new ParticleDrawable;
    drawable->_source = std::make_shared<const DrawableSource>(std::move(source));

    // Draw reads only published frames, so the next update need not wait for it.
    drawable->setDataVariance(osg::Object::STATIC);
    drawable->setCullCallback(watch);
    const auto keepsPixels = [](const Material::Member& member) { return member.emitter->look.keepsPixels; };
    drawable->setCullingActive(material && material->isBounded &&
                               std::none_of(material->members.begin(), material->members.end(), keepsPixels));
    if (!material) return drawable;
    drawable->setName(material->members[0].emitter->config->getName());
    drawable->setStateSet(material->stateSet);
    return drawable;
}

/// Changing a bound makes every ancestor compute its own again, so it has slack and changes seldom.
bool DrawableSource::fit(ParticleDrawable& drawable, const osg::BoundingBoxd& box) {
    constexpr double slack = 0.04;
    constexpr double loosest = 1.5;
    osg::BoundingBox& known = drawable._box;
    if (known.contains(box._min) && known.contains(box._max) && known.radius2() <= loosest * loosest * box.radius2())
        return false;
    const double rounding = 1e-6 * std::max(box._min.length(), box._max.length());
    const osg::Vec3d margin = (box._max - box._min) * slack + osg::Vec3d(rounding, rounding, rounding);
    known.set(box._min - margin, box._max + margin);
    return true;
}

void DrawableSource::draw(osg::RenderInfo& renderInfo, const Slice& slice) const {
    osg::State& state = *renderInfo.getState();
    const FrameQueue::Reader reader(*frames, state.getFrameStamp() ? state.getFrameStamp()->getFrameNumber() : ~0U);
    const Frame* frame = reader.frame();
    if (!frame || frame->isBlank) return;
    if (verdictWanted) verdictWanted->give(GpuContext::judge(state, *compiled));
    if (!particles->prepare(state, compiled, *frame) || !material) return;
    const osg::Program::PerContextProgram* const applied = state.getLastAppliedProgramObject();
    if (!applied || applied->getProgram() != material->shader) return;

    const View view(state, *frame);
    StreamBuffer::Binding stream(state);
    const Run run = particles->gather(state, stream, compiled, *frame, *material, view, slice);
    if (run.count > 0) submit(renderInfo, stream, *material, view, run, slice);
}

} // namespace osgParticleLesson
