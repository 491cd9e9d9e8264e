#include "render/Submit.h"

#include "render/DepthCopy.h"
#include "render/HostState.h"

#include <osg/Viewport>

#include <algorithm>
#include <array>

namespace osgParticleLesson {
namespace {

/// Sets the uniforms of the program in use. A host need not have turned OSG's own matrix uniforms on.
class Uniforms {
public:
    explicit Uniforms(osg::State& state)
        : _state(state), _gl(*state.get<osg::GLExtensions>()), _program(*state.getLastAppliedProgramObject()) {}

    void setView(const View& view, const Slice& slice) const {
        const osg::Viewport* viewport = _state.getCurrentViewport();
        const osg::Vec4f window = viewport
                                      ? osg::Vec4d(viewport->x(), viewport->y(), viewport->width(), viewport->height())
                                      : osg::Vec4d(0, 0, 1024, 1024);
        _gl.glUniform3fv(at(EyeAnchor), 1, osg::Vec3f(view.eyeAnchor).ptr());
        _gl.glUniformMatrix4fv(at(WorldToView), 1, GL_FALSE, osg::Matrixf(view.worldToView).ptr());
        _gl.glUniformMatrix4fv(at(NodeToView), 1, GL_FALSE, osg::Matrixf(view.nodeToView).ptr());
        _gl.glUniformMatrix4fv(at(Projection), 1, GL_FALSE, osg::Matrixf(_state.getProjectionMatrix()).ptr());
        _gl.glUniform4fv(at(Viewport), 1, window.ptr());
        _gl.glUniform2f(at(Depths), slice.nearest, slice.farthest);
        _gl.glUniform3fv(at(Up), 1, osg::Vec3f(view.up).ptr());
    }

    void setAir(bool isLit) const {
        const host::Fog fog = host::findFog(_state);
        _gl.glUniform4fv(at(Fog), 1, fog.terms.ptr());
        _gl.glUniform3fv(at(FogColor), 1, fog.color.ptr());
        if (isLit) _gl.glUniform3fv(at(Light), 1, host::findLight(_state).ptr());
    }

    void setParticles(const Run& run, const Inputs& inputs, const std::vector<int>& numbers) const {
        thread_local std::vector<GLuint> words;
        words.assign((numbers.size() + 3) / 4 * 4, 0);
        for (std::size_t index = 0; index < numbers.size(); ++index) words[index] = inputs.words()[numbers[index]];
        _gl.glUniform4uiv(at(KernelInputs), static_cast<GLsizei>(words.size() / 4), words.data());
        _gl.glUniform3i(at(Particles), run.first, static_cast<GLint>(run.count), run.oldest);
    }

    void setSceneDepth(std::optional<int> unit) const {
        _gl.glUniform1i(at(SceneDepth), unit.value_or(copiedDepthUnit));
        _gl.glUniform1i(at(HasSceneDepth), unit ? 1 : 0);
    }

private:
    enum Name {
        EyeAnchor,
        WorldToView,
        NodeToView,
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
        NameCount
    };

    GLint at(Name name) const {
        static const std::array<unsigned int, NameCount> ids = [] {
            const std::array<const char*, NameCount> names{
                "opl_eyeAnchor", "opl_worldToView", "opl_nodeToView", "opl_projection",    "opl_viewport",
                "opl_slice",     "opl_upInView",    "opl_fogInUse",   "opl_fogColorInUse", "opl_lightInUse",
                "opl_inputs",    "opl_run",         "opl_sceneDepth", "opl_hasSceneDepth"};
            std::array<unsigned int, NameCount> found{};
            std::transform(names.begin(), names.end(), found.begin(),
                           [](const char* each) { return osg::Uniform::getNameID(each); });
            return found;
        }();
        return _program.getUniformLocation(ids[name]);
    }

    osg::State& _state;
    const osg::GLExtensions& _gl;
    const osg::Program::PerContextProgram& _program;
};

/// Makes the scene's depth ready for one draw, and then gives the host its texture unit back.
class SceneDepthScope {
public:
    explicit SceneDepthScope(osg::RenderInfo& renderInfo)
        : unit(host::findDepthUnit(*renderInfo.getState())), _state(*renderInfo.getState()) {
        if (unit != host::copiesDepth) return;
        _state.setActiveTextureUnit(copiedDepthUnit);
        _hostTexture = gl::integer(GL_TEXTURE_BINDING_2D);
        unit = _state.get<DepthCopy>()->bind(renderInfo) ? std::optional<int>(copiedDepthUnit) : std::nullopt;
    }

    SceneDepthScope(const SceneDepthScope&) = delete;
    SceneDepthScope& operator=(const SceneDepthScope&) = delete;

    ~SceneDepthScope() {
        if (_hostTexture < 0) return;
        _state.setActiveTextureUnit(copiedDepthUnit);
        glBindTexture(GL_TEXTURE_2D, _hostTexture);
        _state.setActiveTextureUnit(particleUnit);
    }

    std::optional<int> unit;

private:
    osg::State& _state;
    GLint _hostTexture = -1;
};

} // namespace

void submit(osg::RenderInfo& renderInfo, StreamBuffer::Binding& stream, const Material& material, const View& view,
            const Run& run, const Slice& slice) {
    osg::State& state = *renderInfo.getState();
    const Uniforms uniforms(state);
    uniforms.setView(view, slice);
    uniforms.setAir(material.isLit);
    uniforms.setParticles(run, view.inputs, material.inputs);
    std::optional<SceneDepthScope> depth;
    if (material.isSoft) uniforms.setSceneDepth(depth.emplace(renderInfo).unit);

    const Look& look = material.look();
    const auto count = static_cast<GLsizei>(run.count);
    if (look.primitive == Look::Primitive::Point) glDrawArrays(GL_POINTS, 0, count);
    else if (look.primitive == Look::Primitive::Mesh)
        state.glDrawArraysInstanced(GL_TRIANGLES, 0, static_cast<GLsizei>(3 * look.mesh->triangles.size()), count);
    else stream.drawQuads(run.count * (look.primitive == Look::Primitive::Trail ? look.trailPoints : 1));
}

} // namespace osgParticleLesson
