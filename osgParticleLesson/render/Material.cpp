#include "render/Material.h"

#include "gpu/Gl.h"
#include "kernel/Glsl.h"
#include "render/ShaderCache.h"
#include "render/Sprites.h"

#include <RenderShaders.h>
#include <osg/BlendEquation>
#include <osg/BlendFunc>
#include <osg/Depth>

#include <numeric>

namespace osgParticleLesson {
namespace {

constexpr GLenum programPointSize = 0x8642;

/// The component of an array of uvec4 that holds the word for `number`.
std::string packedWord(const std::string& array, const std::vector<int>& numbers, int number) {
    const auto index = static_cast<std::size_t>(std::find(numbers.begin(), numbers.end(), number) - numbers.begin());
    return array + "[" + std::to_string(index / 4) + "]." + "xyzw"[index % 4];
}

std::string printShade(const EmitterProgram& emitter, const Material& material) {
    const GlslBindings bindings{[&](int number) { return packedWord("opl_inputs", material.inputs, number); },
                                [&](int column) { return packedWord("texels", material.columns, column); },
                                [](int slot, const std::string& result, Type) {
                                    return "drawn[" + std::to_string(slot) + "] = " + result + ";";
                                }};
    return glslDefine("TEXELS", material.texelsPerParticle()) + glslDefine("DRAWN_COUNT", drawn::Count) +
           glslDefine("POSITION", drawn::Position) + glslDefine("ANCHOR", drawn::Anchor) +
           glslDefine("OFFSET", drawn::Offset) + glslDefine("COLOR", drawn::Color) + glslDefine("SIZE", drawn::Size) +
           glslDefine("AXIS", drawn::Axis) + glslDefine("ASPECT", drawn::Aspect) +
           glslDefine("STRETCH", drawn::Stretch) + glslDefine("TURN", drawn::Turn) +
           "#define VECTOR(slot) vec3(drawn[slot], drawn[slot + 1], drawn[slot + 2])\n"
           "uniform usamplerBuffer opl_particles;\n"
           "uniform uvec4 opl_inputs[" +
           std::to_string((material.inputs.size() + 3) / 4) + "];\n" + glslSupport() +
           "void shade(int first, out float drawn[DRAWN_COUNT]) {\n"
           "uvec4 texels[TEXELS];\n"
           "for (int index = 0; index < TEXELS; ++index) texels[index] = texelFetch(opl_particles, first + index);\n" +
           printGlsl(emitter.render, bindings) + "}\n";
}

osg::StateAttribute::GLModeValue modeOf(bool on) { return on ? osg::StateAttribute::ON : osg::StateAttribute::OFF; }

} // namespace

Material::Material(const EmitterProgram& emitter, const EmitterPlan* plan, Diagnostics& diagnostics)
    : columns(findReads(emitter.render, Op::Attribute)), inputs(findReads(emitter.render, Op::Input)),
      stateSet(new osg::StateSet) {
    if (plan) {
        columns.resize(4 * plan->texels);
        std::iota(columns.begin(), columns.end(), 0);
        // The near and far planes are worked out from a bound that may not hold these particles.
        if (!std::isfinite(plan->range)) stateSet->setMode(gl::depthClamp, osg::StateAttribute::ON);
    }
    const EmitterConfig& config = *emitter.config;
    const std::string& blend = config.get("blend").text;
    const bool opaque = blend == "opaque";
    const bool mesh = emitter.look.primitive == Look::Primitive::Mesh;
    const bool points = emitter.look.primitive == Look::Primitive::Point;
    const std::string header = std::string("#version 330\n") + (points ? "#define POINTS\n" : "") +
                               (opaque ? "#define OPAQUE\n" : "") + (blend == "additive" ? "#define ADDITIVE\n" : "") +
                               (mesh ? "#define MESH\n" : "") + (emitter.look.aligned ? "#define ALIGNED\n" : "");
    shader = sharedShader(header + printShade(emitter, *this) + shaders::particleVertex +
                              (mesh ? shaders::meshVertex : shaders::spriteVertex),
                          header + shaders::particleFragment);

    // No other program could find the particles, so a host's override must not replace this one.
    stateSet->setAttribute(shader, osg::StateAttribute::PROTECTED);
    stateSet->setTextureAttribute(spriteUnit, makeSpriteTexture(config, diagnostics));
    stateSet->addUniform(new osg::Uniform("opl_sprite", static_cast<int>(spriteUnit)));
    stateSet->addUniform(new osg::Uniform("opl_particles", static_cast<int>(particleUnit)));
    if (mesh) {
        stateSet->setTextureAttribute(meshUnit, makeMeshTexture(*emitter.look.mesh));
        stateSet->addUniform(new osg::Uniform("opl_mesh", static_cast<int>(meshUnit)));
        stateSet->addUniform(new osg::Uniform("opl_shading", static_cast<float>(emitter.look.shading)));
    }
    stateSet->setAttribute(new osg::BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA));
    stateSet->setAttribute(new osg::BlendEquation(osg::BlendEquation::FUNC_ADD));
    stateSet->setMode(GL_BLEND, modeOf(!opaque));
    stateSet->setAttribute(new osg::Depth(osg::Depth::LEQUAL, 0.0, 1.0, opaque || config.get("depthWrite").toFlag()));
    stateSet->setMode(GL_DEPTH_TEST, modeOf(config.get("depthTest").toFlag()));
    stateSet->setMode(GL_CULL_FACE, osg::StateAttribute::OFF);

#ifdef OSG_GL_FIXED_FUNCTION_AVAILABLE
    // osgViewer turns an alpha test on by default, and additive light has no alpha.
    stateSet->setMode(GL_ALPHA_TEST, osg::StateAttribute::OFF);
#endif
    if (points) stateSet->setMode(programPointSize, osg::StateAttribute::ON);
    stateSet->setRenderingHint(opaque ? osg::StateSet::OPAQUE_BIN : osg::StateSet::TRANSPARENT_BIN);
    stateSet->setDataVariance(osg::Object::STATIC);
}

} // namespace osgParticleLesson
