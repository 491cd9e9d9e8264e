#include "render/ShaderText.h"

#include "RenderShaders.h"
#include "kernel/Glsl.h"
#include "model/Text.h"
#include "render/ShaderCache.h"

#include <algorithm>

namespace osgParticleLesson {
namespace {

/// The slots that follow the `drawn` ones, and are the same for all of an emitter's particles.
namespace style {
enum : int { InWorld = drawn::Count, Facing, Softness, Columns, Rows, FirstLayer, Layers, Relief, Count };
}

std::size_t placeOf(const std::vector<int>& numbers, int number) {
    return static_cast<std::size_t>(std::find(numbers.begin(), numbers.end(), number) - numbers.begin());
}

/// The component of an array of uvec4 that holds the word for `number`.
std::string packedWord(const std::string& array, const std::vector<int>& numbers, int number) {
    const std::size_t index = placeOf(numbers, number);
    return array + "[" + std::to_string(index / 4) + "]." + "xyzw"[index % 4];
}

std::string storeSlot(int slot, const std::string& value) {
    return "drawn[" + std::to_string(slot) + "] = " + value + ";";
}

std::string printMember(const Material& material, const Material::Member& member) {
    const CompiledEmitter& emitter = *member.emitter;
    const GlslBindings bindings{[&](int number) {
                                    return number == input::TrailPoint
                                               ? "floatBitsToUint(point)"
                                               : packedWord("opl_inputs", material.inputs, number);
                                },
                                [&](int column) { return packedWord("texels", member.columns, column); },
                                [](int slot, const std::string& result, Type) { return storeSlot(slot, result); }};
    const std::string texels = std::to_string(member.texelsPerParticle());
    std::string text = "uvec4 texels[" + texels + "];\nfor (int index = 0; index < " + texels +
                       "; ++index) texels[index] = texelFetch(opl_particles, first + index);\n" +
                       printGlsl(emitter.render, bindings);
    const Look& look = emitter.look;
    for (const auto& [slot, value] :
         std::initializer_list<std::pair<int, double>>{{style::InWorld, look.inWorld},
                                                       {style::Facing, static_cast<int>(look.facing)},
                                                       {style::Softness, emitter.config->get("softness").toNumber()},
                                                       {style::Columns, member.sprite ? 1 : look.columns},
                                                       {style::Rows, member.sprite ? 1 : look.rows},
                                                       {style::FirstLayer, member.firstLayer},
                                                       {style::Layers, member.sprite ? member.sprite->cells : 1},
                                                       {style::Relief, member.sprite && member.sprite->hasRelief}})
        text += storeSlot(slot, glslFloat(value)) + "\n";
    return text;
}

std::string printShade(const Material& material) {
    std::string text;
    for (const auto& [name, number] :
         std::initializer_list<std::pair<const char*, std::size_t>>{{"POSITION", drawn::Position},
                                                                    {"ANCHOR", drawn::Anchor},
                                                                    {"OFFSET", drawn::Offset},
                                                                    {"COLOR", drawn::Color},
                                                                    {"SIZE", drawn::Size},
                                                                    {"AXIS", drawn::Axis},
                                                                    {"ASPECT", drawn::Aspect},
                                                                    {"STRETCH", drawn::Stretch},
                                                                    {"TURN", drawn::Turn},
                                                                    {"UP", drawn::Up},
                                                                    {"PIVOT", drawn::Pivot},
                                                                    {"PIXELS", drawn::Pixels},
                                                                    {"CELL", drawn::Cell},
                                                                    {"GLOW", drawn::Glow},
                                                                    {"LIT", drawn::Lit},
                                                                    {"ALONG", drawn::Along},
                                                                    {"AGE", drawn::Age},
                                                                    {"IN_WORLD", style::InWorld},
                                                                    {"FACING", style::Facing},
                                                                    {"SOFTNESS", style::Softness},
                                                                    {"COLUMNS", style::Columns},
                                                                    {"ROWS", style::Rows},
                                                                    {"FIRST_LAYER", style::FirstLayer},
                                                                    {"LAYER_COUNT", style::Layers},
                                                                    {"RELIEF", style::Relief},
                                                                    {"TEXELS", material.members[0].texelsPerParticle()},
                                                                    {"MEMBER_SHIFT", memberShift}})
        text += glslDefine(name, number);
    text += "uniform usamplerBuffer opl_particles;\nuniform uvec4 opl_inputs[" +
            std::to_string((material.inputs.size() + 3) / 4) + "];\nfloat drawn[" + std::to_string(style::Count) +
            "];\n" + glslSupport() + "void shade(int member, int first, float point) {\n";
    for (std::size_t index = 0; index < material.members.size(); ++index) {
        const bool isLast = index + 1 == material.members.size();
        text += (isLast ? "" : "if (member == " + std::to_string(index) + ") ") + "{\n" +
                printMember(material, material.members[index]) + (isLast ? "}\n" : "} else ");
    }
    return text + "}\n";
}

std::string printRibbonConstants(const Material& material) {
    const Look& look = material.look();
    if (look.primitive == Look::Primitive::Ribbon)
        return "const float longestLink = " + glslFloat(look.longestLink > 0.0 ? look.longestLink : 1e30) + ";\n";
    const Material::Member& member = material.members[0];
    return glslDefine("TRAIL_POINTS", look.trailPoints) +
           glslDefine("TRAIL_WORD",
                      placeOf(member.columns, member.emitter->layout.attributes[look.firstTrailAttribute].column));
}

/// The colour into which fog takes a particle is the one that leaves the picture as it is.
const char* blendDefine(const EmitterConfig& config) {
    const std::string& blend = config.get("blend").text;
    if (blend != "factors") return blend == "opaque" ? "OPAQUE" : "PREMULTIPLIED";
    const std::string& behind = config.get("destinationFactor").text;
    if (behind == "one" || behind == "oneMinusSourceColor") return "FOG_TO_BLACK";
    return behind == "sourceColor" || config.get("sourceFactor").text == "destinationColor" ? "FOG_TO_WHITE"
                                                                                            : "FOG_TO_FOG";
}

} // namespace

osg::ref_ptr<osg::Program> makeShader(const Material& material) {
    using Primitive = Look::Primitive;
    using Member = Material::Member;
    const Primitive primitive = material.look().primitive;
    const auto any = [&](const auto& holds) {
        return std::any_of(material.members.begin(), material.members.end(), holds);
    };
    const bool hasCells = material.hasLayers || any([](const Member& each) {
                              return !each.sprite && each.emitter->look.columns * each.emitter->look.rows > 1;
                          });
    const bool isRibbon = primitive == Primitive::Ribbon || primitive == Primitive::Trail;

    const EmitterConfig& config = *material.members[0].emitter->config;
    const bool hidesClearPixels =
        std::string_view(blendDefine(config)) == "PREMULTIPLIED" && !config.get("depthWrite").toFlag();

    std::string header = "#version 330\n#pragma import_defines(OPL_VERTEX_HOOK, OPL_FRAGMENT_HOOK, OPL_DEPTH_HOOK)\n";
    for (const auto& [name, holds] : std::initializer_list<std::pair<const char*, bool>>{
             {blendDefine(config), true},
             {"ONE_TRIANGLE_IF_SMALL", primitive == Primitive::Billboard && hidesClearPixels},
             {"POINTS", primitive == Primitive::Point},
             {"SHADED_SMOOTHLY", primitive == Primitive::Mesh || isRibbon},
             {material.source->shaderDefine(), true},
             {"SORTED", material.isSorted},
             {"SOFT", material.isSoft},
             {"LAYERS", material.hasLayers},
             {"CELLS", hasCells},
             {"BLENDS_CELLS", hasCells && any([](const Member& each) { return each.emitter->look.blendsCells; })},
             {"HAS_RELIEF", any([](const Member& each) { return each.sprite && each.sprite->hasRelief; })}})
        if (holds) header += glslDefine(name, 1);

    const std::string main = primitive == Primitive::Mesh ? shaders::meshVertex
                             : isRibbon                   ? printRibbonConstants(material) + shaders::ribbonVertex
                                                          : shaders::spriteVertex;
    return sharedShader(header + "#ifdef OPL_VERTEX_HOOK\nOPL_VERTEX_HOOK\n#endif\n#define PASSED out\n" +
                            shaders::passed + printShade(material) + shaders::particleVertex + main,
                        header + "#define PASSED in\n" + shaders::passed + shaders::particleFragment);
}

} // namespace osgParticleLesson
