#pragma once

#include <osg/Camera>
#include <osg/RenderInfo>

namespace osgParticleLesson {

/// The properties of the frame buffer that a camera draws to, as queried from GL.
struct DrawTarget {
    /// Cached until the camera's size or attachments change, since each GL query stalls a threaded driver.
    static DrawTarget of(osg::RenderInfo& renderInfo);

    GLenum depthFormat = 0;   ///< A sized format, or 0 if there is no depth buffer.
    GLenum colorFormat = 0;   ///< The sized format in which to sample a copy, or 0 if there is no colour buffer.
    GLenum resolveFormat = 0; ///< The colour buffer's own.
    GLuint frameBuffer = 0;
    GLuint readFrameBuffer = 0; ///< The frame buffer that OSG has bound for reading during the draw.
    bool isMultisampled = false;
    bool hasFloatColor = false;
    bool hasSrgbColor = false;
};

/// Whether the camera renders depth only, as a shadow map's camera does.
bool keepsOnlyDepth(const osg::Camera& camera);

bool drawsCubeMapFace(const osg::Camera& camera);

} // namespace osgParticleLesson
