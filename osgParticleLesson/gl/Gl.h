#pragma once

#include <osg/GLExtensions>
#include <osg/State>
#include <osg/Vec4i>

#include <utility>

/// The OpenGL 3.3 constants and helpers that OpenSceneGraph lacks.
namespace osgParticleLesson::gl {

// Not every platform's GL headers have these.
inline constexpr GLenum activeTexture = 0x84E0;
inline constexpr GLenum textureBuffer = 0x8C2A;
inline constexpr GLenum textureBufferTextureBinding = 0x8C2C;
inline constexpr GLenum mostTextureBufferTexels = 0x8C2B;
inline constexpr GLenum vertexArrayBinding = 0x85B5;
inline constexpr GLenum fourUints = 0x8D70;
inline constexpr GLenum feedbackBuffer = 0x8C8E;
inline constexpr GLenum feedbackBufferBinding = 0x8C8F;
inline constexpr GLenum mostFeedbackComponents = 0x8C8A;
inline constexpr GLenum interleavedFeedback = 0x8C8C;
inline constexpr GLenum feedbackPrimitivesWritten = 0x8C88;
inline constexpr GLenum rasterizerDiscard = 0x8C89;
inline constexpr GLenum geometryShader = 0x8DD9;
inline constexpr GLenum depthClamp = 0x864F;
inline constexpr GLenum firstClipDistance = 0x3000;
inline constexpr GLenum sampleBuffers = 0x80A8;
inline constexpr GLenum encodesSrgb = 0x8DB9;
inline constexpr GLint srgbEncoding = 0x8C40;
inline constexpr GLenum attachmentColorEncoding = 0x8210;
inline constexpr GLenum attachmentComponentType = 0x8211;
inline constexpr GLenum srgbWithAlpha = 0x8C43;
inline constexpr GLenum attachmentRedBits = 0x8212;
inline constexpr GLenum attachmentAlphaBits = 0x8215;
inline constexpr GLenum attachmentDepthBits = 0x8216;
inline constexpr GLenum attachmentStencilBits = 0x8217;
inline constexpr GLenum floatDepth = 0x8CAC;
inline constexpr GLenum floatDepthWithStencil = 0x8CAD;
inline constexpr GLenum commandsComplete = 0x9117;
inline constexpr GLenum timeoutExpired = 0x911B;
inline constexpr GLbitfield flushCommands = 0x0001;

/// This is GLsync, which is in another namespace on Windows.
using Fence = decltype(std::declval<osg::GLExtensions>().glFenceSync(0, 0));

inline constexpr std::size_t texelBytes = 16;

/// Objects that all scenes share reserve per-context storage for this many contexts, so that no draw thread resizes it
/// while another reads.
inline constexpr unsigned int expectedContexts = 32;

inline GLint integer(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

/// Clears the first draw buffer, and leaves GL's clear colour alone.
void clearColor(const osg::Vec4f& color);

/// Confines drawing to a box, as x, y, width and height, without osg::State's knowledge. It queries GL.
class ScopedScissor {
public:
    explicit ScopedScissor(const osg::Vec4i& box);
    ScopedScissor(const ScopedScissor&) = delete;
    ScopedScissor& operator=(const ScopedScissor&) = delete;
    ~ScopedScissor();

private:
    osg::Vec4i _outer;
    bool _wasOn;
};

/// Restores the binding of `target` on `unit` to what osg::State believes it is, after we have bound a texture of our
/// own there. The unit is left active.
void giveUnitBack(osg::State& state, unsigned int unit, GLenum target);

/// A dummy vertex array for vertex pulling, where shaders fetch all their data. Attribute 0 is enabled anyway, because
/// without it some drivers draw nothing in the compatibility profile.
struct VertexArray {
    /// It leaves GL's bindings as they were.
    void create(const osg::GLExtensions& api);

    /// Unlike its buffer, the array is not shared between contexts.
    void destroy(const osg::GLExtensions& api, bool isOwnContext);

    GLuint name = 0;
    GLuint buffer = 0;
};

/// A buffer texture with four words to a texel. Its owner deletes it, while the context is current.
struct Texels {
    /// Allocates `count` texels, filled from `words` unless that is null. It leaves the buffer and texture bound.
    void create(const osg::GLExtensions& api, std::size_t count, const void* words);
    void destroy(const osg::GLExtensions& api);

    GLuint buffer = 0;
    GLuint texture = 0;
};

} // namespace osgParticleLesson::gl
