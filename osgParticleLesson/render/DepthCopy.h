#pragma once

#include "gl/ContextObjects.h"
#include "gl/Gl.h"

#include <osg/RenderInfo>
#include <osg/Texture>

#include <tuple>

namespace osgParticleLesson {

/// A copy of the depth buffer that is being drawn to, taken once for each view of a frame.
class DepthCopy : public gl::ContextObjects {
public:
    /// For osg::State::get().
    explicit DepthCopy(unsigned int contextID) : _contextID(contextID) {}

    /// Binds the copy to the active texture unit. False if there is no depth buffer to copy.
    bool bind(osg::RenderInfo& renderInfo);

    void release(bool contextIsCurrent) override;

private:
    bool copy(const osg::Viewport& viewport);

    unsigned int _contextID;

    GLuint _texture = 0;
    std::pair<GLsizei, GLsizei> _size;

    /// What tells one view from the next.
    std::tuple<unsigned int, const osg::Camera*, osg::Matrixd, osg::Vec4d> _view;
    bool _isValid = false;
};

} // namespace osgParticleLesson
