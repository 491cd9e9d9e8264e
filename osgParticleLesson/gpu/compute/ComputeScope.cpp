#include "gpu/compute/ComputeScope.h"

#include <osg/Program>

namespace osgParticleLesson {

ComputeScope::ComputeScope(osg::State& hostState, SharedObjects& objects, ComputeReports& transfers)
    : state(hostState), api(*state.get<osg::GLExtensions>()), shared(objects), reports(transfers),
      _activeUnit(state.getActiveTextureUnit()) {}

ComputeScope::~ComputeScope() {
    for (unsigned int unit = 0; unit < _usedUnits; ++unit) gl::giveUnitBack(state, unit, gl::textureBuffer);
    if (_usedUnits > 0) api.glBindBuffer(gl::textureBuffer, 0);
    state.setActiveTextureUnit(_activeUnit);
    const osg::Program::PerContextProgram* const program = state.getLastAppliedProgramObject();
    if (_program != 0) api.glUseProgram(program ? program->getHandle() : 0);
}

bool ComputeScope::enter(GLuint store, GLuint control, GLuint description) {
    constexpr GLenum readsAndWrites = 0x88BA;
    constexpr GLenum uniformBuffer = 0x8A11;
    if (std::exchange(_control, control) == control) return false;
    api.glBindImageTexture(7, store, 0, GL_FALSE, 0, readsAndWrites, gl::fourUints);
    api.glBindBuffer(gl::dispatchBuffer, control);
    api.glBindBufferBase(uniformBuffer, 71, description);
    api.glBindBufferBase(gl::storageBuffer, 6, control);
    api.glBindBufferBase(gl::storageBuffer, 7, description);
    return true;
}

void ComputeScope::borrowUnit(unsigned int unit) {
    state.setActiveTextureUnit(unit);
    _usedUnits = std::max(_usedUnits, unit + 1);
}

void ComputeScope::useProgram(GLuint program) {
    if (std::exchange(_program, program) != program) api.glUseProgram(program);
}

void ComputeScope::upload(const std::vector<std::uint32_t>& words) const {
    api.glBufferData(gl::storageBuffer, static_cast<std::ptrdiff_t>(4 * words.size()), words.data(),
                     GL_STREAM_DRAW_ARB);
}

void ComputeScope::beforeDispatch() {
    // Earlier draws may still be reading the commands and the particles that the passes overwrite.
    if (!std::exchange(_hasDispatched, true)) api.glMemoryBarrier(gl::afterDispatch);
    _needsBarrier = true;
}

void ComputeScope::dispatchAsPlanned(std::ptrdiff_t word) {
    beforeDispatch();
    gl::ComputeApi::get().dispatchIndirect(4 * word);
}

void ComputeScope::dispatch(std::size_t columns, std::size_t rows) {
    beforeDispatch();
    api.glDispatchCompute(static_cast<GLuint>(columns), static_cast<GLuint>(rows), 1);
}

void ComputeScope::endPhase() {
    if (std::exchange(_needsBarrier, false)) api.glMemoryBarrier(gl::afterDispatch);
}

} // namespace osgParticleLesson
