#pragma once

#include <osgParticleLesson/Export.h>

#include <osg/Geometry>

#include <memory>

namespace osgParticleLesson {

struct DrawableSource;

/// Stands for the particle array of one emitter, or of several that are sorted together, in all of a node's instances.
/// A ParticleNode makes these as its children, and makes them again when its effect changes. They are never saved, and
/// their state sets are shared: leave them as they are. They hold no vertex arrays, so picking passes through them.
class OSGPARTICLELESSON_EXPORT ParticleDrawable : public osg::Geometry {
public:
    /// Draws nothing.
    ParticleDrawable();
    /// @cond
    ParticleDrawable(const ParticleDrawable& other, const osg::CopyOp& copyop = osg::CopyOp::SHALLOW_COPY);
    META_Node(osgParticleLesson, ParticleDrawable);

    void drawImplementation(osg::RenderInfo& renderInfo) const override;

    /// Links the programs and uploads the textures of its effect, as far as they can be told outside a draw; see
    /// prepareEffects().
    void compileGLObjects(osg::RenderInfo& renderInfo) const override;

    osg::BoundingBox computeBoundingBox() const override { return _box; }

    /// False, which keeps osgUtil::Optimizer from folding transforms into it.
    bool supports(const AttributeFunctor& /*functor*/) const override { return false; }

    /// Tells an osgUtil::Statistics of its triangles or points, and any other functor nothing.
    void accept(osg::PrimitiveFunctor& functor) const override;
    using osg::Geometry::accept;
    using osg::Geometry::supports;
    /// @endcond

protected:
    ~ParticleDrawable() override;

private:
    friend struct DrawableSource;

    std::shared_ptr<const DrawableSource> _source;
    osg::BoundingBox _box;
};

} // namespace osgParticleLesson
