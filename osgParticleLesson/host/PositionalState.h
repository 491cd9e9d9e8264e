#pragma once

#include <osgUtil/CullVisitor>

#include <optional>

/// Finds the host's positional state, such as lights and clip planes. Only the render stage holds it, and OSG does not
/// tell a drawable which stage is drawing it, so our leaves do.
namespace osgParticleLesson::host {

/// Names the stage that a state is drawing, for a scope.
class ScopedStage {
public:
    ScopedStage(osg::RenderInfo& renderInfo, osgUtil::RenderStage* stage);
    ScopedStage(const ScopedStage&) = delete;
    ScopedStage& operator=(const ScopedStage&) = delete;
    ~ScopedStage() { _current = _outer; }

private:
    osgUtil::RenderStage*& _current;
    osgUtil::RenderStage* _outer;
};

struct Positioned {
    const osg::StateAttribute* attribute = nullptr;
    std::optional<osg::Matrixd> toView; ///< It is unset for an attribute that is fixed to the eye, such as a headlight.
};

/// The attribute that the stage now being drawn has positioned for that type and number. It is null if there is none.
Positioned findPositioned(const osg::State& state, osg::StateAttribute::Type type, unsigned int member);
Positioned findPositionedTexGen(const osg::State& state, unsigned int unit);

} // namespace osgParticleLesson::host
