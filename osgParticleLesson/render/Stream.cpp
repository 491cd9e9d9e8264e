#include "render/Stream.h"

#include "render/Material.h"
#include "render/ShaderCache.h"

#include <osg/ContextData>

#include <mutex>
#include <utility>

namespace osgParticleLesson {
namespace {

// Not every platform's GL headers have these.
constexpr GLenum textureBuffer = 0x8C2A;
constexpr GLenum textureBufferTextureBinding = 0x8C2C;
constexpr GLenum mostTextureBufferTexels = 0x8C2B;
constexpr GLenum vertexArrayBinding = 0x85B5;
constexpr GLenum fourUints = 0x8D70;
constexpr GLbitfield writeWithoutWaiting = 0x0002U | 0x0004U | 0x0020U;

constexpr std::size_t texelBytes = 16;
constexpr std::size_t smallestRing = 65536;

/// Hears from OSG when a context is closed or lost.
class StreamKeeper : public osg::GraphicsObjectManager {
public:
    explicit StreamKeeper(unsigned int contextID) : osg::GraphicsObjectManager("osgParticleLesson", contextID) {}

    void add(Stream* stream) {
        const std::lock_guard lock(_mutex);
        _streams.emplace_back(stream);
    }

    void flushDeletedGLObjects(double /*currentTime*/, double& /*availableTime*/) override {}
    void flushAllDeletedGLObjects() override {}
    void deleteAllGLObjects() override { releaseAll(true); }
    void discardAllGLObjects() override { releaseAll(false); }

private:
    void releaseAll(bool contextIsCurrent) {
        std::unique_lock lock(_mutex);
        const std::vector<osg::ref_ptr<Stream>> streams = std::exchange(_streams, {});
        lock.unlock();
        if (streams.empty()) return;
        for (const osg::ref_ptr<Stream>& stream : streams) stream->release(contextIsCurrent);
        releaseSharedShaders(_contextID);
        // That queued deletions with managers which OSG may have been through already.
        if (contextIsCurrent) osg::getContextData(_contextID)->flushAllDeletedGLObjects();
        else osg::getContextData(_contextID)->discardAllGLObjects();
    }

    std::mutex _mutex;
    std::vector<osg::ref_ptr<Stream>> _streams;
};

} // namespace

Stream::Stream(unsigned int contextID) : _contextID(contextID) {}

void Stream::create(const osg::GLExtensions& gl) {
    _gl = &gl;
    gl.glGenVertexArrays(1, &_vertexArray);
    gl.glGenBuffers(1, &_texels);
    gl.glGenBuffers(1, &_indices);
    glGenTextures(1, &_texture);
    GLint most = 0;
    glGetIntegerv(mostTextureBufferTexels, &most);
    _mostTexels = static_cast<std::size_t>(most);
    osg::get<StreamKeeper>(_contextID)->add(this);
}

void Stream::release(bool contextIsCurrent) {
    if (contextIsCurrent) {
        _gl->glDeleteVertexArrays(1, &_vertexArray);
        _gl->glDeleteBuffers(1, &_texels);
        _gl->glDeleteBuffers(1, &_indices);
        glDeleteTextures(1, &_texture);
    }
    _gl = nullptr;
    _capacity = _used = _quads = 0;
}

Stream::Binding::Binding(osg::State& state)
    : _state(state), _stream(*state.get<Stream>()), _hostUnit(state.getActiveTextureUnit()) {
    if (!_stream._gl) _stream.create(*state.get<osg::GLExtensions>());
    state.setActiveTextureUnit(particleUnit);
    glGetIntegerv(vertexArrayBinding, &_hostVertexArray);
    glGetIntegerv(textureBufferTextureBinding, &_hostTexture);
    glGetIntegerv(textureBuffer, &_hostBuffer);
    _stream._gl->glBindVertexArray(_stream._vertexArray);
    _stream._gl->glBindBuffer(textureBuffer, _stream._texels);
    glBindTexture(textureBuffer, _stream._texture);
}

Stream::Binding::~Binding() {
    glBindTexture(textureBuffer, _hostTexture);
    _stream._gl->glBindBuffer(textureBuffer, _hostBuffer);
    _stream._gl->glBindVertexArray(_hostVertexArray);
    _state.setActiveTextureUnit(_hostUnit);
}

float* Stream::Binding::map(std::size_t texels, GLint& first) {
    const osg::GLExtensions& gl = *_stream._gl;
    if (_stream._used + texels > _stream._capacity) {
        // New storage, so that draws still under way keep the old.
        if (texels > _stream._capacity)
            _stream._capacity = std::min(std::max(3 * texels, smallestRing), _stream._mostTexels);
        gl.glBufferData(textureBuffer, static_cast<GLsizeiptr>(_stream._capacity * texelBytes), nullptr,
                        GL_STREAM_DRAW_ARB);
        gl.glTexBuffer(textureBuffer, fourUints, _stream._texels);
        _stream._used = 0;
    }
    first = static_cast<GLint>(_stream._used);
    _stream._used += texels;
    return static_cast<float*>(gl.glMapBufferRange(textureBuffer, static_cast<GLintptr>(first * texelBytes),
                                                   static_cast<GLsizeiptr>(texels * texelBytes), writeWithoutWaiting));
}

void Stream::Binding::unmap() { _stream._gl->glUnmapBuffer(textureBuffer); }

void Stream::Binding::drawQuads(std::size_t count) {
    constexpr std::array<GLuint, 6> corners{0, 1, 2, 2, 1, 3};
    if (count > _stream._quads) {
        _stream._quads = count + count / 2;
        std::vector<GLuint> indices;
        indices.reserve(_stream._quads * corners.size());
        for (GLuint quad = 0; quad < _stream._quads; ++quad)
            for (const GLuint corner : corners) indices.push_back(4 * quad + corner);
        _stream._gl->glBindBuffer(GL_ELEMENT_ARRAY_BUFFER_ARB, _stream._indices);
        _stream._gl->glBufferData(GL_ELEMENT_ARRAY_BUFFER_ARB, static_cast<GLsizeiptr>(indices.size() * sizeof(GLuint)),
                                  indices.data(), GL_STATIC_DRAW_ARB);
    }
    glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(count * corners.size()), GL_UNSIGNED_INT, nullptr);
}

} // namespace osgParticleLesson
