#include "render/StreamBuffer.h"

#include "render/Material.h"
#include "render/ShaderCache.h"

namespace osgParticleLesson {
namespace {

constexpr GLbitfield writeWithoutWaiting = 0x0002U | 0x0004U | 0x0020U;
constexpr std::size_t smallestRing = 65536;

} // namespace

StreamBuffer::StreamBuffer(unsigned int contextID) : _contextID(contextID) {}

void StreamBuffer::create(const osg::GLExtensions& api) {
    _api = &api;
    api.glGenVertexArrays(1, &_vertexArray);
    api.glGenBuffers(1, &_texels);
    api.glGenBuffers(1, &_indices);
    glGenTextures(1, &_texture);
    const GLint most = gl::integer(gl::mostTextureBufferTexels);
    _mostTexels = std::min(static_cast<std::size_t>(most), std::size_t{1} << memberShift);
    followContext(_contextID);
}

void StreamBuffer::release(bool contextIsCurrent) {
    if (contextIsCurrent) {

        _api->glDeleteBuffers(1, &_texels);
        _api->glDeleteBuffers(1, &_indices);
        glDeleteTextures(1, &_texture);
    }
    releaseSharedShaders(_contextID);
    _api = nullptr;
    _capacity = _used = _quads = 0;
}

StreamBuffer::Binding::Binding(osg::State& state)
    : _state(state), _stream(*state.get<StreamBuffer>()), _hostUnit(state.getActiveTextureUnit()) {
    if (!_stream._api) _stream.create(*state.get<osg::GLExtensions>());
    state.setActiveTextureUnit(particleUnit);
    _hostVertexArray = gl::integer(gl::vertexArrayBinding);
    _hostTexture = gl::integer(gl::textureBufferTextureBinding);
    _hostBuffer = gl::integer(gl::textureBuffer);
    _stream._api->glBindVertexArray(_stream._vertexArray);
    _stream._api->glBindBuffer(gl::textureBuffer, _stream._texels);
    glBindTexture(gl::textureBuffer, _stream._texture);
}

StreamBuffer::Binding::~Binding() {
    glBindTexture(gl::textureBuffer, _hostTexture);
    _stream._api->glBindBuffer(gl::textureBuffer, _hostBuffer);
    _stream._api->glBindVertexArray(_hostVertexArray);
    _state.setActiveTextureUnit(_hostUnit);
}

float* StreamBuffer::Binding::map(std::size_t texels, GLint& first) {
    const osg::GLExtensions& api = *_stream._api;
    if (_stream._used + texels > _stream._capacity) {
        // New storage, so that draws still under way keep the old.
        if (texels > _stream._capacity)
            _stream._capacity = std::min(std::max(3 * texels, smallestRing), _stream._mostTexels);
        api.glBufferData(gl::textureBuffer, static_cast<GLsizeiptr>(_stream._capacity * gl::texelBytes), nullptr,
                         GL_STREAM_DRAW_ARB);
        api.glTexBuffer(gl::textureBuffer, gl::fourUints, _stream._texels);
        _stream._used = 0;
    }
    first = static_cast<GLint>(_stream._used);
    _stream._used += texels;
    return static_cast<float*>(api.glMapBufferRange(gl::textureBuffer, static_cast<GLintptr>(first * gl::texelBytes),
                                                    static_cast<GLsizeiptr>(texels * gl::texelBytes),
                                                    writeWithoutWaiting));
}

void StreamBuffer::Binding::fetchFrom(const gl::Texels& texels) { glBindTexture(gl::textureBuffer, texels.texture); }

void StreamBuffer::Binding::unmap() { _stream._api->glUnmapBuffer(gl::textureBuffer); }

void StreamBuffer::Binding::drawQuads(std::size_t count) {
    constexpr std::array<GLuint, 6> corners{0, 1, 2, 2, 1, 3};
    if (count > _stream._quads) {
        _stream._quads = count + count / 2;
        std::vector<GLuint> indices;
        indices.reserve(_stream._quads * corners.size());
        for (GLuint quad = 0; quad < _stream._quads; ++quad)
            for (const GLuint corner : corners) indices.push_back(4 * quad + corner);
        _stream._api->glBindBuffer(GL_ELEMENT_ARRAY_BUFFER_ARB, _stream._indices);
        _stream._api->glBufferData(GL_ELEMENT_ARRAY_BUFFER_ARB,
                                   static_cast<GLsizeiptr>(indices.size() * sizeof(GLuint)), indices.data(),
                                   GL_STATIC_DRAW_ARB);
    }
    glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(count * corners.size()), GL_UNSIGNED_INT, nullptr);
}

} // namespace osgParticleLesson
