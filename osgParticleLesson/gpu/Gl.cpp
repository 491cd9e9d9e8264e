#include "gpu/Gl.h"

#include <osg/ContextData>

#include <mutex>
#include <utility>

namespace osgParticleLesson::gl {
namespace {

/// Hears from OSG of each frame, and when a context is closed or lost.
class Keeper : public osg::GraphicsObjectManager {
public:
    explicit Keeper(unsigned int contextID) : osg::GraphicsObjectManager("osgParticleLesson", contextID) {}

    void add(Resident* resident) {
        const std::lock_guard lock(_mutex);
        _residents.emplace_back(resident);
    }

    void flushDeletedGLObjects(double /*currentTime*/, double& /*availableTime*/) override {
        flushAllDeletedGLObjects();
    }
    void deleteAllGLObjects() override { releaseAll(true); }
    void discardAllGLObjects() override { releaseAll(false); }

    void flushAllDeletedGLObjects() override {
        // The lock is not held meanwhile, because a resident may be enrolling from another context's thread.
        for (std::size_t index = 0; const osg::ref_ptr<Resident> resident = at(index); ++index) resident->collect();
    }

private:
    osg::ref_ptr<Resident> at(std::size_t index) {
        const std::lock_guard lock(_mutex);
        return index < _residents.size() ? _residents[index] : nullptr;
    }

    void releaseAll(bool contextIsCurrent) {
        std::unique_lock lock(_mutex);
        const std::vector<osg::ref_ptr<Resident>> residents = std::exchange(_residents, {});
        lock.unlock();
        if (residents.empty()) return;
        for (const osg::ref_ptr<Resident>& resident : residents) resident->release(contextIsCurrent);
        // They may have queued deletions with managers that OSG has been through already.
        if (contextIsCurrent) osg::getContextData(_contextID)->flushAllDeletedGLObjects();
        else osg::getContextData(_contextID)->discardAllGLObjects();
    }

    std::mutex _mutex;
    std::vector<osg::ref_ptr<Resident>> _residents;
};

} // namespace

void Resident::enrol(unsigned int contextID) { osg::get<Keeper>(contextID)->add(this); }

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

FeedbackScope::FeedbackScope(osg::State& state, GLuint vertexArray)
    : api(*state.get<osg::GLExtensions>()), _program(integer(GL_CURRENT_PROGRAM)),
      _vertexArray(integer(vertexArrayBinding)), _activeUnit(integer(GL_ACTIVE_TEXTURE)),
      _buffer(integer(textureBuffer)), _feedback(integer(feedbackBufferBinding)),
      _discards(glIsEnabled(rasterizerDiscard) != 0) {
    static const auto getIndexed =
        reinterpret_cast<void(GL_APIENTRY*)(GLenum, GLuint, GLint64*)>(osg::getGLExtensionFuncPtr("glGetInteger64i_v"));
    const std::array<GLenum, 3> names{feedbackBufferBinding, 0x8C84, 0x8C85};
    for (std::size_t index = 0; index < names.size(); ++index) getIndexed(names[index], 0, &_indexedFeedback[index]);
    _textures.fill(-1);
    api.glBindVertexArray(vertexArray);
    glEnable(rasterizerDiscard);
    // Buffers that are made meanwhile are bound to the active unit, so it must be one that is put back.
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
