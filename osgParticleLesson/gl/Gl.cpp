#include "gl/Gl.h"

#include <osg/Texture>

namespace osgParticleLesson::gl {

void clearColor(const osg::Vec4f& color) {
    static const auto clear = reinterpret_cast<void(GL_APIENTRY*)(GLenum, GLint, const GLfloat*)>(
        osg::getGLExtensionFuncPtr("glClearBufferfv"));
    clear(GL_COLOR, 0, color.ptr());
}

ScopedScissor::ScopedScissor(const osg::Vec4i& box) : _wasOn(glIsEnabled(GL_SCISSOR_TEST) != 0) {
    glGetIntegerv(GL_SCISSOR_BOX, _outer.ptr());
    glEnable(GL_SCISSOR_TEST);
    glScissor(box[0], box[1], box[2], box[3]);
}

ScopedScissor::~ScopedScissor() {
    glScissor(_outer[0], _outer[1], _outer[2], _outer[3]);
    if (!_wasOn) glDisable(GL_SCISSOR_TEST);
}

void giveUnitBack(osg::State& state, unsigned int unit, GLenum target) {
    state.setActiveTextureUnit(unit);
    const osg::StateAttribute* const last = state.getLastAppliedTextureAttribute(unit, osg::StateAttribute::TEXTURE);
    if (last && last->asTexture() && last->asTexture()->getTextureTarget() == target) last->apply(state);
    else glBindTexture(target, 0);
}

void VertexArray::create(const osg::GLExtensions& api) {
    const GLint hostArray = integer(vertexArrayBinding);
    const GLint hostBuffer = integer(GL_ARRAY_BUFFER_BINDING_ARB);
    api.glGenVertexArrays(1, &name);
    api.glGenBuffers(1, &buffer);
    api.glBindVertexArray(name);
    api.glBindBuffer(GL_ARRAY_BUFFER_ARB, buffer);
    const osg::Vec4f zeros;
    api.glBufferData(GL_ARRAY_BUFFER_ARB, sizeof zeros, zeros.ptr(), GL_STATIC_DRAW_ARB);
    api.glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, nullptr);
    api.glEnableVertexAttribArray(0);

    // With a divisor above any instance count, every vertex reads element 0.
    api.glVertexAttribDivisor(0, 1U << 30U);
    api.glBindBuffer(GL_ARRAY_BUFFER_ARB, hostBuffer);
    api.glBindVertexArray(hostArray);
}

void VertexArray::destroy(const osg::GLExtensions& api, bool isOwnContext) {
    api.glDeleteBuffers(1, &buffer);
    if (isOwnContext) api.glDeleteVertexArrays(1, &name);
    *this = {};
}

void Texels::create(const osg::GLExtensions& api, std::size_t count, const void* words) {
    api.glGenBuffers(1, &buffer);
    glGenTextures(1, &texture);
    api.glBindBuffer(textureBuffer, buffer);
    api.glBufferData(textureBuffer, static_cast<std::ptrdiff_t>(std::max<std::size_t>(count, 1) * texelBytes),
                     count > 0 ? words : nullptr, GL_DYNAMIC_COPY_ARB);
    glBindTexture(textureBuffer, texture);
    api.glTexBuffer(textureBuffer, fourUints, buffer);
}

void Texels::destroy(const osg::GLExtensions& api) {
    glDeleteTextures(1, &texture);
    api.glDeleteBuffers(1, &buffer);
    *this = {};
}

} // namespace osgParticleLesson::gl
