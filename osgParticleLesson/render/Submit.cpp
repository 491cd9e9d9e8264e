#include "render/Submit.h"

#include "render/DepthCopy.h"
#include "render/HostState.h"
#include "render/Sprites.h"
#include "render/Statistics.h"

#include <osg/Viewport>

#include <algorithm>

namespace osgParticleLesson {
namespace {

/// Sets the uniforms of the program in use. A host need not have turned OSG's own matrix uniforms on.
class Uniforms {
public:
    explicit Uniforms(osg::State& state)
        : _state(state), _gl(*state.get<osg::GLExtensions>()), _program(*state.getLastAppliedProgramObject()) {}

    /// Those that every draw has.
    void setCommon(const Run& run) const {
        const osg::Viewport* viewport = _state.getCurrentViewport();
        const osg::Vec4f window = viewport
                                      ? osg::Vec4d(viewport->x(), viewport->y(), viewport->width(), viewport->height())
                                      : osg::Vec4d(0, 0, 1024, 1024);
        const host::Fog fog = host::findFog(_state);
        _gl.glUniformMatrix4fv(at(Projection), 1, GL_FALSE, osg::Matrixf(_state.getProjectionMatrix()).ptr());
        _gl.glUniform4fv(at(Viewport), 1, window.ptr());
        _gl.glUniform4fv(at(Fog), 1, fog.terms.ptr());
        _gl.glUniform3fv(at(FogColor), 1, fog.color.ptr());
        _gl.glUniform3fv(at(Light), 1, host::findLight(_state).ptr());
        _gl.glUniform4i(at(Particles), run.first, static_cast<GLint>(run.count), run.oldest, run.planeStride);
    }

    void setArray(const View& view, const Slice& slice, const std::vector<int>& inputs) const {
        _gl.glUniform3fv(at(EyeAnchor), 1, osg::Vec3f(view.eyeAnchor).ptr());
        _gl.glUniformMatrix4fv(at(WorldToView), 1, GL_FALSE, osg::Matrixf(view.worldToView).ptr());
        _gl.glUniformMatrix4fv(at(NodeToView), 1, GL_FALSE, osg::Matrixf(view.nodeToView).ptr());
        _gl.glUniform2f(at(Depths), slice.nearest, slice.farthest);
        _gl.glUniform3fv(at(Up), 1, osg::Vec3f(view.up).ptr());
        thread_local std::vector<GLuint> words;
        words.assign((inputs.size() + 3) / 4 * 4, 0);
        for (std::size_t index = 0; index < inputs.size(); ++index) words[index] = view.inputs.words()[inputs[index]];
        _gl.glUniform4uiv(at(KernelInputs), static_cast<GLsizei>(words.size() / 4), words.data());
    }

    void setUpright(const View& view, bool isAtEye) const {
        const osg::Matrixd axes =
            (isAtEye ? view.uprightAtEye : uprightAt(view.frame.globe.get(), view.frame.localToWorld.getTrans())) *
            view.worldToView;
        std::array<float, 9> numbers{};
        for (int index = 0; index < 9; ++index) numbers[index] = static_cast<float>(axes(index / 3, index % 3));
        _gl.glUniformMatrix3fv(at(UprightToView), 1, GL_FALSE, numbers.data());
    }

    void setImageUnit(std::size_t sampler, unsigned int unit) const {
        _gl.glUniform1i(at(FirstImage + sampler), static_cast<GLint>(unit));
    }

    void setSceneDepth(std::optional<int> unit) const {
        _gl.glUniform1i(at(SceneDepth), unit.value_or(copiedDepthUnit));
        _gl.glUniform1i(at(HasSceneDepth), unit ? 1 : 0);
    }

private:
    enum Name : std::size_t {
        EyeAnchor,
        WorldToView,
        NodeToView,
        UprightToView,
        Projection,
        Viewport,
        Depths,
        Up,
        Fog,
        FogColor,
        Light,
        KernelInputs,
        Particles,
        SceneDepth,
        HasSceneDepth,
        FirstImage,
        NameCount = FirstImage + mostImagesPerDraw
    };

    /// OSG found each location when it linked the program, and keeps it under a number for its name.
    GLint at(std::size_t name) const {
        static const std::array<unsigned int, NameCount> ids = [] {
            const std::array<const char*, FirstImage> names{
                "opl_eyeAnchor",  "opl_worldToView", "opl_nodeToView", "opl_uprightToView", "opl_projection",
                "opl_viewport",   "opl_slice",       "opl_upInView",   "opl_fogInUse",      "opl_fogColorInUse",
                "opl_lightInUse", "opl_inputs",      "opl_run",        "opl_sceneDepth",    "opl_hasSceneDepth"};
            std::array<unsigned int, NameCount> found{};
            for (std::size_t index = 0; index < found.size(); ++index)
                found[index] = osg::Uniform::getNameID(
                    index < FirstImage ? names[index] : "opl_image" + std::to_string(index - FirstImage));
            return found;
        }();
        return _program.getUniformLocation(ids[name]);
    }

    osg::State& _state;
    const osg::GLExtensions& _gl;
    const osg::Program::PerContextProgram& _program;
};

/// The texture units that one draw takes for 2D textures. It gives them back when it ends.
class BorrowedUnits {
public:
    explicit BorrowedUnits(osg::State& state) : _state(state), _hostUnit(state.getActiveTextureUnit()) {}
    BorrowedUnits(const BorrowedUnits&) = delete;
    BorrowedUnits& operator=(const BorrowedUnits&) = delete;

    ~BorrowedUnits() {
        for (unsigned int unit = 0; _taken >> unit != 0; ++unit)
            if (isTaken(unit)) gl::giveUnitBack(_state, unit, GL_TEXTURE_2D);
        _state.setActiveTextureUnit(_hostUnit);
    }

    /// Makes it the active unit.
    void take(unsigned int unit) {
        _taken |= 1U << unit;
        _state.setActiveTextureUnit(unit);
    }

    /// The lowest that neither we nor the host's state use, or else the highest that every driver has.
    unsigned int findFree() const {
        constexpr unsigned int units = 16;
        const osg::State::TextureAttributeMapList& host = _state.getTextureAttributeMapList();
        const auto isInUse = [](const auto& attribute) { return !attribute.second.attributeVec.empty(); };
        for (unsigned int unit = meshUnit; unit < units; ++unit)
            if (unit != copiedDepthUnit && !isTaken(unit) &&
                (unit >= host.size() || std::none_of(host[unit].begin(), host[unit].end(), isInUse)))
                return unit;
        unsigned int unit = units - 1;
        while (isTaken(unit)) --unit;
        return unit;
    }

private:
    bool isTaken(unsigned int unit) const { return (_taken >> unit & 1U) != 0; }

    osg::State& _state;
    unsigned int _hostUnit;
    unsigned int _taken = 0;
};

/// One draw call, from its uniforms and bindings to the return of the host's.
class Submission {
public:
    Submission(osg::RenderInfo& renderInfo, const SpriteStyle& style, const Run& run)
        : units(*renderInfo.getState()), uniforms(*renderInfo.getState()),
          binding(*renderInfo.getState(), run.texture) {
        osg::State& state = *renderInfo.getState();
        if ((style.features & SpriteStyle::ComputedSprites) != 0) uploadNewSprites(state);
        uniforms.setCommon(run);
        if ((style.features & SpriteStyle::Softness) != 0) uniforms.setSceneDepth(prepareSceneDepth(renderInfo));
        statistics::Sink(renderInfo.getView(), state.getFrameStamp()).add(statistics::Measure::DrawCalls, 1.0);
    }

    BorrowedUnits units;
    const Uniforms uniforms;
    StreamBuffer::Binding binding;

private:
    /// The unit that has it, if any does.
    std::optional<int> prepareSceneDepth(osg::RenderInfo& renderInfo) {
        const std::optional<int> unit = host::findDepthUnit(*renderInfo.getState());
        if (unit != host::copiesDepth) return unit;
        units.take(copiedDepthUnit);
        if (!gl::objectsOf<DepthCopy>(*renderInfo.getState()).bind(renderInfo)) return std::nullopt;
        return copiedDepthUnit;
    }
};

bool isInUse(const osg::Program& shader, const osg::State& state) {
    return state.getLastAppliedProgramObject() && state.getLastAppliedProgramObject()->getProgram() == &shader;
}

} // namespace

bool SpriteBatch::admit(const Material& material, unsigned int& sampler) {
    if (material.style.depth.bits() != style.depth.bits()) return false;
    if (material.image) {
        sampler = static_cast<unsigned int>(
            std::find(images.begin(), images.begin() + style.images, material.image.get()) - images.begin());
        if (sampler == images.size()) return false;
        images[sampler] = material.image.get();
        style.images = std::max(style.images, sampler + 1);
    }
    style.features |= material.style.features;
    return true;
}

void submitArray(osg::RenderInfo& renderInfo, const Material& material, const View& view, const Run& run,
                 const Slice& slice) {
    if (!isInUse(*material.shader, *renderInfo.getState())) return;
    Submission submission(renderInfo, material.style, run);
    submission.uniforms.setArray(view, slice, material.inputs);
    const Look& look = material.look();
    if (look.primitive == Look::Primitive::Mesh || look.primitive == Look::Primitive::Trail)
        submission.uniforms.setUpright(view, look.isEverywhere);
    const auto count = static_cast<GLsizei>(run.count);
    if (look.primitive == Look::Primitive::Point) glDrawArrays(GL_POINTS, 0, count);
    else if (look.primitive == Look::Primitive::Mesh)
        renderInfo.getState()->glDrawArraysInstanced(GL_TRIANGLES, 0,
                                                     static_cast<GLsizei>(3 * look.mesh->triangles.size()), count);
    else submission.binding.drawQuads(run.count * (look.primitive == Look::Primitive::Trail ? look.trailPoints : 1));
}

void submitSprites(osg::RenderInfo& renderInfo, const SpriteBatch& batch, const SpriteState& applied, const Run& run) {
    if (!isInUse(*applied.shader, *renderInfo.getState())) return;
    Submission submission(renderInfo, batch.style, run);
    unsigned int unit = 0;
    for (std::size_t sampler = 0; sampler < applied.samplers; ++sampler) {
        // Samplers that are left over share the last image.
        if (sampler < batch.style.images) {
            submission.units.take(unit = submission.units.findFree());
            batch.images[sampler]->apply(*renderInfo.getState());
        }
        submission.uniforms.setImageUnit(sampler, unit);
    }
    submission.binding.drawQuads(run.count);
}

} // namespace osgParticleLesson
