#include "render/shaders/ShaderFamily.h"

#include "RenderShaders.h"
#include "gl/ContextObjects.h"
#include "gl/Gl.h"
#include "kernel/Glsl.h"
#include "settings/StateKeys.h"

#include <osg/State>

#include <algorithm>
#include <sstream>

namespace osgParticleLesson {
namespace {

constexpr const char* programName = "osgParticleLesson";

struct PlaceholderProgram : osg::Program {
    /// One of our own programs stays in use, as the next draw may well want it.
    void apply(osg::State& state) const override {
        const PerContextProgram* const last = state.getLastAppliedProgramObject();
        if (last && last->getProgram()->getName() != programName) osg::Program::apply(state);
    }

    void compileGLObjects(osg::State& /*state*/) const override {}

    /// No two are equal, so osgUtil::Optimizer leaves each material its own state set.
    int compare(const osg::StateAttribute& other) const override {
        return this == &other ? 0 : std::less<const osg::StateAttribute*>()(this, &other) ? -1 : 1;
    }
};

/// One stage's hooks. GLSL wants #extension lines before all code, so they are kept apart.
struct HookText {
    HookText(std::initializer_list<std::string_view> hooks) {
        for (const std::string_view hook : hooks) {
            // The driver's messages then count lines from the start of the hook.
            if (!hook.empty()) code += "#line 1\n";
            std::istringstream lines{std::string(hook)};
            for (std::string line; std::getline(lines, line); code += '\n') {
                std::string word;
                std::istringstream(line) >> word;
                if (word == "#extension") extensions += line + '\n';
                else code += line;
            }
        }
    }

    std::string extensions;
    std::string code;
};

std::string printVariant(const ShaderVariant& variant) {
    constexpr std::array<const char*, ShaderVariant::featureCount> features{
        "LOGARITHMIC_DEPTH", "FRAGMENT_DEPTH", "CLIP_PLANES", "LINEAR_COLOR", "PANORAMA",     "DEPTH_ONLY",   "THERMAL",
        "SCENERY",           "RANGED",         "SHADOW_MAPS", "ATMOSPHERE",   "MULTISAMPLED", "SHADOW_LAYERS"};
    std::string text;
    for (std::size_t bit = 0; bit < features.size(); ++bit)
        if ((variant.features >> bit & 1U) != 0) text += glslDefine(std::string("OPL_") + features.at(bit), 1);
    for (std::size_t part = 0; part < variant.hooks.size(); ++part)
        if (!variant.hooks.at(part).empty()) text += glslDefine(host::hookTexts.at(part), 1);
    return text;
}

std::string findCompilerMessage(osg::State& state, const osg::Program& program) {
    std::string all;
    for (unsigned int index = 0; index < program.getNumShaders(); ++index) {
        const osg::Shader& shader = *program.getShader(index);
        if (std::string log; shader.getPCS(state)->getInfoLog(log) && !shader.getPCS(state)->isCompiled())
            all +=
                (shader.getType() == osg::Shader::VERTEX ? "in the vertex shader, " : "in the fragment shader, ") + log;
    }
    if (all.empty()) program.getPCP(state)->getInfoLog(all);
    constexpr std::size_t longest = 500;
    all = all.substr(0, std::min(all.find('\0'), longest));
    std::replace(all.begin(), all.end(), '\n', ' ');
    return all.substr(0, all.find_last_not_of(' ') + 1);
}

} // namespace

std::shared_ptr<const ShaderFamily> ShaderFamily::of(const Text& text) {
    static std::mutex mutex;
    // It is never destroyed, because a viewer may close its context as the process ends.
    static auto* const families = new std::map<std::string, std::weak_ptr<const ShaderFamily>>;
    const std::lock_guard lock(mutex);
    for (auto entry = families->begin(); entry != families->end();)
        entry = entry->second.expired() ? families->erase(entry) : std::next(entry);
    std::weak_ptr<const ShaderFamily>& known = (*families)[text.vertex + text.fragmentInputs + text.fragment];
    std::shared_ptr<const ShaderFamily> family = known.lock();
    if (!family) known = family = std::make_shared<const ShaderFamily>(text);
    return family;
}

osg::ref_ptr<osg::Program> ShaderFamily::makeProgram(const ShaderVariant& variant) const {
    const auto print = [&](const std::string& inputs, const HookText& hooks, const std::string& main) {
        return "#version 330\n" + hooks.extensions + printVariant(variant) + shaders::surface + inputs + hooks.code +
               main;
    };
    osg::ref_ptr program = new osg::Program;
    program->setName(programName);
    program->addShader(new osg::Shader(osg::Shader::VERTEX, print({}, {variant.hooks[0]}, _text.vertex)));
    program->addShader(new osg::Shader(
        osg::Shader::FRAGMENT, print(_text.fragmentInputs, {variant.hooks[1], variant.hooks[2]}, _text.fragment)));
    program->resizeGLObjectBuffers(gl::expectedContexts);
    gl::releaseWithContexts(*program);
    return program;
}

osg::Program& ShaderFamily::program(const ShaderVariant& variant) const {
    const std::tuple key(variant.features, variant.hooks[0], variant.hooks[1], variant.hooks[2]);
    const std::lock_guard lock(_mutex);
    const auto known = _variants.find(key);
    return *(known != _variants.end() ? known : _variants.emplace(key, makeProgram(variant)).first)->second;
}

osg::ref_ptr<osg::Program> makePlaceholderProgram() { return new PlaceholderProgram; }

std::optional<Diagnostic> useProgram(osg::State& state, const osg::Program& program, bool hasHook) {
    const auto isInUse = [&] {
        return state.getLastAppliedProgramObject() && state.getLastAppliedProgramObject()->getProgram() == &program;
    };
    if (!isInUse() && !state.applyAttribute(&program)) program.apply(state);
    if (!isInUse())
        return Diagnostic{
            Diagnostic::Severity::Error,
            (hasHook ? "the shader hook does not compile: " : "the driver cannot compile the particles' shaders: ") +
                findCompilerMessage(state, program),
            {},
            0};
    if (!hasHook) return std::nullopt;
    for (const auto& [name, stack] : state.getUniformMap())
        if (!stack.uniformVec.empty()) state.getLastAppliedProgramObject()->apply(*stack.uniformVec.back().first);
    if (state.getUseModelViewAndProjectionUniforms()) state.applyModelViewAndProjectionUniformsIfRequired();
    return std::nullopt;
}

} // namespace osgParticleLesson
