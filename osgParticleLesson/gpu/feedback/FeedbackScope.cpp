#include "gpu/feedback/FeedbackScope.h"

namespace osgParticleLesson::gl {

FeedbackScope::FeedbackScope(osg::State& state, GLuint vertexArray)
    : api(*state.get<osg::GLExtensions>()), _program(integer(GL_CURRENT_PROGRAM)),
      _vertexArray(integer(vertexArrayBinding)), _activeUnit(integer(activeTexture)), _buffer(integer(textureBuffer)),
      _feedback(integer(feedbackBufferBinding)), _discards(glIsEnabled(rasterizerDiscard) != 0) {
    static const auto getIndexed =
        reinterpret_cast<void(GL_APIENTRY*)(GLenum, GLuint, GLint64*)>(osg::getGLExtensionFuncPtr("glGetInteger64i_v"));
    const std::array<GLenum, 3> names{feedbackBufferBinding, 0x8C84, 0x8C85};
    for (std::size_t index = 0; index < names.size(); ++index) getIndexed(names[index], 0, &_indexedFeedback[index]);
    _textures.fill(-1);
    api.glBindVertexArray(vertexArray);
    glEnable(rasterizerDiscard);
    // Buffer textures created in this scope are bound to the active unit, so that must be a unit that is restored.
    bind(0, {});
}

FeedbackScope::~FeedbackScope() {
    for (unsigned int unit = 0; unit < units; ++unit) {
        if (_textures[unit] < 0) continue;
        api.glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(textureBuffer, _textures[unit]);
    }
    api.glActiveTexture(_activeUnit);
    const auto [buffer, start, size] = _indexedFeedback;
    if (size > 0) api.glBindBufferRange(feedbackBuffer, 0, static_cast<GLuint>(buffer), start, size);
    else api.glBindBufferBase(feedbackBuffer, 0, static_cast<GLuint>(buffer));
    api.glBindBuffer(feedbackBuffer, _feedback);
    api.glBindBuffer(textureBuffer, _buffer);
    if (!_discards) glDisable(rasterizerDiscard);
    api.glBindVertexArray(_vertexArray);
    api.glUseProgram(_program);
}

void FeedbackScope::bind(unsigned int unit, const Texels& texels) {
    api.glActiveTexture(GL_TEXTURE0 + unit);
    if (_textures[unit] < 0) _textures[unit] = integer(textureBufferTextureBinding);
    glBindTexture(textureBuffer, texels.texture);
}

void FeedbackScope::run(std::size_t count, const Texels& target) const {
    api.glBindBufferBase(feedbackBuffer, 0, target.buffer);
    api.glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(count));
    api.glEndTransformFeedback();
}

} // namespace osgParticleLesson::gl
