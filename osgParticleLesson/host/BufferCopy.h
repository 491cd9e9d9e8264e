#pragma once

#include "gl/ContextObjects.h"
#include "host/DrawTarget.h"

#include <osg/Vec2i>

#include <map>
#include <optional>
#include <tuple>

namespace osgParticleLesson {

/// A copy of the depth or the colour buffer that is being drawn to, taken once for each view of a frame. Each texel
/// lies where its pixel does in the window.
class BufferCopy : public gl::ContextObjects {
public:
    explicit BufferCopy(bool isColor) : _isColor(isColor) {}

    /// Binds the copy to the active texture unit, and returns its size. If there is no such buffer, or the driver will
    /// not copy it, this returns nothing, and gives a warning the first time.
    std::optional<osg::Vec2i> bind(osg::RenderInfo& renderInfo);

    /// Has the next bind() take the copy again.
    void expire() { _view = {}; }

    void destroy(const osg::GLExtensions& api, bool isOwnContext) override;

private:
    struct Copy {
        GLuint texture = 0;
        osg::Vec2i size;
    };

    void take(const osg::GLExtensions& api, const DrawTarget& target, const osg::Viewport& viewport, Copy& copy);
    std::nullopt_t refuse(const char* cause);

    /// One copy for each format, since a multisample resolve needs matching formats.
    std::map<GLenum, Copy> _copies;

    /// Whether the driver has made the first copy from each frame buffer in each format. Asking for errors stalls it.
    std::map<std::pair<GLuint, GLenum>, bool> _trials;

    bool _isColor;
    bool _hasWarned = false;
    GLuint _frameBuffer = 0;

    /// Identifies the view that was last copied.
    std::tuple<unsigned int, const osg::Camera*, const void*, osg::Matrixd, osg::Vec4d> _view;
};

struct DepthCopy : BufferCopy {
    explicit DepthCopy(osg::State& /*state*/) : BufferCopy(false) {}
};

struct ColorCopy : BufferCopy {
    explicit ColorCopy(osg::State& /*state*/) : BufferCopy(true) {}
};

} // namespace osgParticleLesson
