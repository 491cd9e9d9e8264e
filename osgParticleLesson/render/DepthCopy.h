#pragma once

#include "gl/ContextObjects.h"
#include "gl/Gl.h"

#include <osg/Camera>
#include <osg/RenderInfo>
#include <osg/Texture>

#include <tuple>

namespace osgParticleLesson {

/// A copy of the depth buffer that is being drawn to, taken once for each view of a frame.
class DepthCopy : public gl::ContextObjects {
public:
    explicit DepthCopy(osg::State& /*state*/) {}

    /// Binds the copy to the active texture unit. False if there is no depth buffer to copy.
    bool bind(osg::RenderInfo& renderInfo);

    void destroy(const osg::GLExtensions& /*api*/, bool /*isOwnContext*/) override { glDeleteTextures(1, &_texture); }

private:
    /// What GL has said of the frame buffer that a camera draws to. It is asked again when the camera's size or
    /// attachments change, and not in every frame, since a driver with a thread of its own would wait for that.
    struct Target {
        osg::observer_ptr<const osg::Camera> camera;
        std::tuple<unsigned int, GLuint, double, double> setup;
        bool canBeCopied = false;
        bool isAlsoRead = false; ///< Whether it is bound for reading too, as OSG leaves it.
    };

    const Target& targetOf(osg::RenderInfo& renderInfo, const osg::Viewport& viewport);
    void copy(const osg::Viewport& viewport);

    std::vector<Target> _targets;
    GLuint _texture = 0;
    std::pair<GLsizei, GLsizei> _size;

    /// What tells one view from the next.
    std::tuple<unsigned int, const osg::Camera*, osg::Matrixd, osg::Vec4d> _view;
    bool _isValid = false;
};

} // namespace osgParticleLesson
