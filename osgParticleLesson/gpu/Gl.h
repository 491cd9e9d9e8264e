#pragma once

#include <osg/GLExtensions>
#include <osg/State>

#include <array>

/// OpenGL objects of our own, and their end.
namespace osgParticleLesson::gl {

// Not every platform's GL headers have these.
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

inline constexpr std::size_t texelBytes = 16;

inline GLint integer(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

/// Something of one osg::State that has objects in its context.
class Resident : public osg::Referenced {
public:
    /// Deletes what is no longer needed. OSG calls for this once per frame.
    virtual void collect() {}

    /// Forgets all its objects, and deletes them first if their context is still current. That may be any context which
    /// shares them, so vertex arrays and queries, which are not shared, are left to go with their own.
    virtual void release(bool contextIsCurrent) = 0;

protected:
    /// Has those two called until the context closes or is lost.
    void enrol(unsigned int contextID);
};

/// A buffer that shaders fetch from, four words to a texel. Its owner deletes it, while the context is current.
struct Texels {
    /// `words` may be null. It leaves both objects bound.
    void create(const osg::GLExtensions& api, std::size_t count, const void* words);
    void destroy(const osg::GLExtensions& api);

    GLuint buffer = 0;
    GLuint texture = 0;
};

/// Sets the context up for passes that draw nothing, and puts the host's state back when it ends.
class FeedbackScope {
public:
    static constexpr unsigned int units = 11;

    FeedbackScope(osg::State& state, GLuint vertexArray);
    FeedbackScope(const FeedbackScope&) = delete;
    FeedbackScope& operator=(const FeedbackScope&) = delete;
    ~FeedbackScope();

    void bind(unsigned int unit, const Texels& texels);

    /// Runs the program in use on `count` vertices, into `target` from its start.
    void run(std::size_t count, const Texels& target) const;

    const osg::GLExtensions& api;

private:
    GLint _program;
    GLint _vertexArray;
    GLint _activeUnit;
    GLint _buffer;
    GLint _feedback;
    std::array<GLint64, 3> _indexedFeedback{}; ///< Its buffer, start and size.
    bool _discards;
    std::array<GLint, units> _textures{}; ///< -1 for a unit that is untouched.
};

} // namespace osgParticleLesson::gl
