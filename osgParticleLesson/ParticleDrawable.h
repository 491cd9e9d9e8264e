#pragma once

#include <osgParticleLesson/Export.h>

#include <osg/Geometry>

#include <memory>

namespace osgParticleLesson {

class FrameQueue;
class Program;

/// The whole particle array of one emitter, drawn with one call. A ParticleNode makes these as its children, and
/// makes them again when its effect changes. They are never saved, and their state sets are shared: leave them as
/// they are. They hold no vertex arrays, so picking passes through them.
class OSGPARTICLELESSON_EXPORT ParticleDrawable : public osg::Geometry {
public:
    /// Draws nothing.
    ParticleDrawable();
    ParticleDrawable(const ParticleDrawable& other, const osg::CopyOp& copyop = osg::CopyOp::SHALLOW_COPY);
    META_Node(osgParticleLesson, ParticleDrawable);

    void drawImplementation(osg::RenderInfo& renderInfo) const override;
    osg::BoundingBox computeBoundingBox() const override { return _box; }

    /// False, which keeps osgUtil::Optimizer from folding transforms into it.
    bool supports(const AttributeFunctor& /*functor*/) const override { return false; }
    using osg::Geometry::accept;
    using osg::Geometry::supports;

protected:
    ~ParticleDrawable() override;

private:
    friend class ParticleNode;

    struct DrawThreadWatch;

    /// An `emitter` past the last makes one that draws nothing, and is never culled: it takes the GPU's steps, or finds
    /// out whether the driver could.
    ParticleDrawable(std::shared_ptr<const Program> program, std::shared_ptr<FrameQueue> frames, std::size_t emitter,
                     bool onGpu);
    void cover(const osg::BoundingBoxd& box);

    std::shared_ptr<const Program> _program;
    std::shared_ptr<FrameQueue> _frames;
    const struct Material* _material = nullptr;
    std::size_t _emitter = 0;
    osg::BoundingBox _box;
};

} // namespace osgParticleLesson
