#include "render/Draw.h"

#include "cpu/Code.h"
#include "render/Stream.h"

#include <osg/Viewport>

namespace osgParticleLesson {
namespace {

/// Sets the uniforms of the program in use. A host need not have turned OSG's own matrix uniforms on.
class Uniforms {
public:
    explicit Uniforms(osg::State& state)
        : _state(state), _gl(*state.get<osg::GLExtensions>()), _program(*state.getLastAppliedProgramObject()) {}

    void setView(const Frame& frame, bool world) const {
        static const unsigned int eyeAnchorId = osg::Uniform::getNameID("opl_eyeAnchor");
        static const unsigned int toViewId = osg::Uniform::getNameID("opl_toView");
        static const unsigned int nodeToViewId = osg::Uniform::getNameID("opl_nodeToView");
        static const unsigned int projectionId = osg::Uniform::getNameID("opl_projection");
        static const unsigned int viewportId = osg::Uniform::getNameID("opl_viewport");

        // Large translations cancel here, in doubles, so that the shader only sees positions near the eye.
        const osg::Matrixd& nodeToView = _state.getModelViewMatrix();
        osg::Matrixd toView = nodeToView;
        osg::Vec3d eyeAnchor;
        if (world) {
            toView.preMult(osg::Matrixd::inverse(frame.localToWorld));
            eyeAnchor = nearestAnchor(osg::Matrixd::inverse(toView).getTrans());
            toView.preMultTranslate(eyeAnchor);
        }
        std::array<float, 9> axes{};
        for (int index = 0; index < 9; ++index) axes.at(index) = static_cast<float>(nodeToView(index / 3, index % 3));
        const osg::Viewport* viewport = _state.getCurrentViewport();
        const osg::Vec4f window = viewport
                                      ? osg::Vec4d(viewport->x(), viewport->y(), viewport->width(), viewport->height())
                                      : osg::Vec4d(0, 0, 1024, 1024);

        _gl.glUniform3fv(_program.getUniformLocation(eyeAnchorId), 1, osg::Vec3f(eyeAnchor).ptr());
        _gl.glUniformMatrix4fv(_program.getUniformLocation(toViewId), 1, GL_FALSE, osg::Matrixf(toView).ptr());
        _gl.glUniformMatrix3fv(_program.getUniformLocation(nodeToViewId), 1, GL_FALSE, axes.data());
        _gl.glUniformMatrix4fv(_program.getUniformLocation(projectionId), 1, GL_FALSE,
                               osg::Matrixf(_state.getProjectionMatrix()).ptr());
        _gl.glUniform4fv(_program.getUniformLocation(viewportId), 1, window.ptr());
    }

    void setInputs(const Inputs& inputs, const std::vector<int>& numbers) const {
        static const unsigned int id = osg::Uniform::getNameID("opl_inputs");
        thread_local std::vector<GLuint> words;
        words.assign((numbers.size() + 3) / 4 * 4, 0);
        for (std::size_t index = 0; index < numbers.size(); ++index) words[index] = inputs.words()[numbers[index]];
        _gl.glUniform4uiv(_program.getUniformLocation(id), static_cast<GLsizei>(words.size() / 4), words.data());
    }

    void setFirstTexel(GLint first) const {
        static const unsigned int id = osg::Uniform::getNameID("opl_first");
        _gl.glUniform1i(_program.getUniformLocation(id), first);
    }

private:
    osg::State& _state;
    const osg::GLExtensions& _gl;
    const osg::Program::PerContextProgram& _program;
};

/// Turns the columns of the first `count` particles into one run of texels for each.
void pack(const std::vector<PageView>& pages, std::size_t stride, const Material& material, std::size_t count,
          float* texels) {
    const std::size_t words = 4 * material.texelsPerParticle();
    thread_local std::vector<float> page;
    page.resize(std::max(page.size(), words * largestPage));
    for (const PageView& view : pages) {
        const std::size_t taken = std::min<std::size_t>(view.count, count);
        for (std::size_t word = 0; word < material.columns.size(); ++word) {
            const float* const column = view.page->columns.data() + stride * material.columns[word];
            for (std::size_t index = 0; index < taken; ++index) page[index * words + word] = column[index];
        }
        // Mapped memory is often write-combined, and must be filled in order.
        texels = std::copy_n(page.begin(), taken * words, texels);
        count -= taken;
    }
}

/// Returns how many particles it put into the stream, from the texel `first` on.
std::size_t upload(Stream::Binding& stream, const Frame::Emitter& emitter, const Material& material, GLint& first) {
    std::size_t count = 0;
    for (const PageView& view : emitter.pages) count += view.count;
    count = std::min(count, stream.mostTexels() / material.texelsPerParticle());
    float* const texels = count > 0 ? stream.map(count * material.texelsPerParticle(), first) : nullptr;
    if (!texels) return 0;
    pack(emitter.pages, emitter.stride, material, count, texels);
    stream.unmap();
    return count;
}

} // namespace

void drawEmitter(osg::State& state, const Frame& frame, std::size_t index, const EmitterProgram& emitter,
                 const Material& material, const SlotBuffer* slots) {
    const osg::Program::PerContextProgram* applied = state.getLastAppliedProgramObject();
    if ((slots ? slots->current().texture == 0 : frame.emitters[index].pages.empty()) || !applied ||
        applied->getProgram() != material.shader)
        return;

    Stream::Binding stream(state);
    GLint first = 0;
    const std::size_t count = slots ? slots->plan().slots : upload(stream, frame.emitters[index], material, first);
    if (slots) Stream::Binding::fetchFrom(slots->current());

    const Uniforms uniforms(state);
    uniforms.setView(frame, emitter.world);
    uniforms.setInputs(frame.inputs, material.inputs);
    uniforms.setFirstTexel(first);
    if (emitter.look.primitive == Look::Primitive::Point) glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(count));
    else if (emitter.look.primitive == Look::Primitive::Billboard) stream.drawQuads(count);
    else
        state.glDrawArraysInstanced(GL_TRIANGLES, 0, static_cast<GLsizei>(3 * emitter.look.mesh->triangles.size()),
                                    static_cast<GLsizei>(count));
}

} // namespace osgParticleLesson
