#pragma once

#include <osg/Camera>
#include <osg/RenderInfo>

namespace osgParticleLesson {

/// What GL says of the frame buffer that a camera draws to.
struct DrawTarget {
    /// GL is asked again only when the camera's size or attachments change, since a driver with a thread of its own
    /// waits at each question.
    static DrawTarget of(osg::RenderInfo& renderInfo);

    GLenum depthFormat = 0; ///< A sized format, or 0 if there is no depth buffer.
    GLenum colorFormat = 0; ///< A sized format, or 0 if there is no colour buffer.
    GLuint frameBuffer = 0;
    GLuint readFrameBuffer = 0; ///< The frame buffer that OSG has bound for reading during the draw.
    bool isMultisampled = false;
    bool hasFloatColor = false;
    bool hasSrgbColor = false;
};

/// Whether the camera keeps nothing but depth, as a shadow map's does.
bool keepsOnlyDepth(const osg::Camera& camera);

bool drawsCubeMapFace(const osg::Camera& camera);

} // namespace osgParticleLesson
