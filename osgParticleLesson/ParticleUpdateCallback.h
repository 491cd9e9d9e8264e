#pragma once

#include <osgParticleLesson/Export.h>

#include <osg/Callback>

namespace osgParticleLesson {

/// Advances the ParticleNode that it is attached to by the frame stamp's simulation time. It holds no state.
class OSGPARTICLELESSON_EXPORT ParticleUpdateCallback : public osg::NodeCallback {
public:
    /// @cond
    ParticleUpdateCallback() = default;
    ParticleUpdateCallback(const ParticleUpdateCallback& other, const osg::CopyOp& copyop = osg::CopyOp::SHALLOW_COPY);
    META_Object(osgParticleLesson, ParticleUpdateCallback);

    void operator()(osg::Node* node, osg::NodeVisitor* visitor) override;
    /// @endcond

protected:
    ~ParticleUpdateCallback() override = default;
};

} // namespace osgParticleLesson
