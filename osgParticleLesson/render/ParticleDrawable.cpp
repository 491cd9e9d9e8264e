#include <osgParticleLesson/ParticleDrawable.h>

#include "gpu/Device.h"
#include "render/Draw.h"

#include <osg/GraphicsContext>

namespace osgParticleLesson {

ParticleDrawable::ParticleDrawable() { setSupportsDisplayList(false); }

ParticleDrawable::~ParticleDrawable() = default;

ParticleDrawable::ParticleDrawable(const ParticleDrawable& other, const osg::CopyOp& copyop)
    : osg::Geometry(other, copyop), _program(other._program), _frames(other._frames), _material(other._material),
      _emitter(other._emitter), _box(other._box) {}

/// Tells the frames if a thread of their own will draw them. Having a callback also keeps osgUtil::Optimizer from
/// merging sibling drawables.
struct ParticleDrawable::DrawThreadWatch : osg::DrawableCullCallback {
    bool cull(osg::NodeVisitor* /*visitor*/, osg::Drawable* drawable, osg::RenderInfo* renderInfo) const override {
        const osg::GraphicsContext* context =
            renderInfo && renderInfo->getState() ? renderInfo->getState()->getGraphicsContext() : nullptr;
        if (context && context->getGraphicsThread())
            static_cast<ParticleDrawable*>(drawable)->_frames->expectDrawThread();
        return false;
    }
};

ParticleDrawable::ParticleDrawable(std::shared_ptr<const Program> program, std::shared_ptr<FrameQueue> frames,
                                   std::size_t emitter, bool onGpu)
    : ParticleDrawable() {
    static const osg::ref_ptr watch = new DrawThreadWatch;
    _program = std::move(program);
    _frames = std::move(frames);
    _emitter = emitter;
    // Draw reads only published frames, so the next update need not wait for it.
    setDataVariance(STATIC);
    setCullCallback(watch);
    if (emitter == _program->emitters.size()) {
        setCullingActive(false);
        return;
    }
    _material = &(onGpu ? _program->derived<Materials<true>>().emitters
                        : _program->derived<Materials<false>>().emitters)[emitter];
    setCullingActive(!onGpu || std::isfinite(_program->derived<GpuPlan>().emitters[emitter].range));
    setName(_program->emitters[emitter].config->getName());
    setStateSet(_material->stateSet);
}

/// Changing a bound makes every ancestor compute its own again, so it has slack and changes seldom.
void ParticleDrawable::cover(const osg::BoundingBoxd& box) {
    constexpr double slack = 0.04;
    constexpr double loosest = 1.5;
    if (_box.contains(box._min) && _box.contains(box._max) && _box.radius2() <= loosest * loosest * box.radius2())
        return;
    const double rounding = 1e-6 * std::max(box._min.length(), box._max.length());
    const osg::Vec3d margin = (box._max - box._min) * slack + osg::Vec3d(rounding, rounding, rounding);
    _box.set(box._min - margin, box._max + margin);
    dirtyBound();
}

void ParticleDrawable::drawImplementation(osg::RenderInfo& renderInfo) const {
    if (!_frames) return;
    osg::State& state = *renderInfo.getState();
    const FrameQueue::Reader reader(*_frames, state.getFrameStamp() ? state.getFrameStamp()->getFrameNumber() : ~0U);
    const Frame* frame = reader.frame();
    if (!frame) return;
    const Replica* replica = frame->cue ? state.get<Device>()->play(state, _program, *frame, _frames->report) : nullptr;
    if (!_material && !frame->cue) _frames->report.give(Device::judge(state, *_program));
    if (_material && (replica || !frame->cue))
        drawEmitter(state, *frame, _emitter, _program->emitters[_emitter], *_material,
                    replica ? &replica->emitter(_emitter) : nullptr);
}

} // namespace osgParticleLesson
