#include "gl/Gl.h"

#include <osg/Texture>

namespace osgParticleLesson::gl {

void giveUnitBack(osg::State& state, unsigned int unit, GLenum target) {
    state.setActiveTextureUnit(unit);
    const osg::StateAttribute* const last = state.getLastAppliedTextureAttribute(unit, osg::StateAttribute::TEXTURE);
    if (last && last->asTexture() && last->asTexture()->getTextureTarget() == target) last->apply(state);
    else glBindTexture(target, 0);
}

void Texels::create(const osg::GLExtensions& api, std::size_t count, const void* words) {
    api.glGenBuffers(1, &buffer);
    glGenTextures(1, &texture);
    api.glBindBuffer(textureBuffer, buffer);
    api.glBufferData(textureBuffer, static_cast<GLsizeiptr>(std::max<std::size_t>(count, 1) * texelBytes),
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
