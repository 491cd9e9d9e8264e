#include <osgParticleLesson/ParticleDrawable.h>

#include "render/Draw.h"

namespace osgParticleLesson {

ParticleDrawable::ParticleDrawable() { setSupportsDisplayList(false); }

ParticleDrawable::~ParticleDrawable() = default;

ParticleDrawable::ParticleDrawable(const ParticleDrawable& other, const osg::CopyOp& copyop)
    : osg::Geometry(other, copyop), _program(other._program), _frames(other._frames), _material(other._material),
      _emitter(other._emitter), _box(other._box) {}

ParticleDrawable::ParticleDrawable(std::shared_ptr<const Program> program, std::shared_ptr<FrameQueue> frames,
                                   std::size_t emitter)
    : ParticleDrawable() {
    _program = std::move(program);
    _frames = std::move(frames);
    _material = &_program->derived<Materials>().emitters[emitter];
    _emitter = emitter;
    // Draw reads only published frames, so the next update need not wait for it.
    setDataVariance(STATIC);
    // osgUtil::Optimizer merges sibling geometries unless they have a callback.
    static const osg::ref_ptr keepApart = new osg::DrawableCullCallback;
    setCullCallback(keepApart);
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
    if (reader.frame()) drawEmitter(state, *reader.frame(), _emitter, _program->emitters[_emitter], *_material);
}

} // namespace osgParticleLesson
