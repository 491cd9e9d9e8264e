#include "render/shaders/ShaderText.h"

#include "RenderShaders.h"
#include "base/Text.h"
#include "kernel/Glsl.h"
#include "textures/ImageTexture.h"
#include "textures/Sprites.h"

#include <algorithm>

namespace osgParticleLesson {
namespace {

/// The slots that follow the `drawn` ones, and are the same for all of an emitter's particles.
namespace style {
enum : int { InWorld = drawn::Count, Softness, Erosion, Grain, FirstLayer, Layers, Relief, Count };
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

/// Statements that run the render kernel of one member of an array, and fill `drawn`.
std::string printMember(const Material& material, std::size_t index) {
    const Material::Member& member = material.members[index];
    const CompiledEmitter& emitter = *member.emitter;
    const GlslBindings bindings{[&](int number) {
                                    return number == input::TrailPoint
                                               ? "floatBitsToUint(point)"
                                               : packedWord("opl_inputs", material.inputs, number);
                                },
                                [&](int column) { return packedWord("texels", material.columns, column); },
                                [](int slot, const std::string& result, Type) { return storeSlot(slot, result); }};
    std::string text =
        "for (int index = 0; index < " + std::to_string(material.texelsOfMembers[index]) +
        "; ++index) texels[index] = texelFetch(opl_particles, first + index * opl_planeStride);\nopl_serial = float(" +
        packedWord("texels", material.columns, material.source->isOnCpu() ? Material::tagColumn : attribute::IdLow) +
        " & 4095u);\n" + printGlsl(emitter.render, bindings);
    const Look& look = emitter.look;
    for (const auto& [slot, value] : std::initializer_list<std::pair<int, double>>{
             {style::InWorld, look.inWorld},
             {style::Softness, emitter.config->get("softness").toNumber()},
             {style::Erosion, emitter.config->get("erosion").toNumber()},
             {style::Grain, emitter.config->get("grain").toNumber()},
             {style::FirstLayer, member.sprite ? firstLayerOf(*member.sprite) : 0},
             {style::Layers, member.sprite ? member.sprite->cells : 1},
             {style::Relief, member.sprite && member.sprite->hasRelief}})
        text += storeSlot(slot, glslFloat(value)) + "\n";
    if (member.sprite) text += storeSlot(drawn::Grid, "1.0") + storeSlot(drawn::Grid + 1, "1.0") + "\n";
    return text + (emitter.isVolume ? "opl_lightBlock = opl_firstLight;\n" : "");
}

std::string printShade(const Material& material) {
    std::string text = glslDefine("OPL_MEMBERS", material.members.size()) +
                       glslDefine("OPL_INPUT_TEXELS", material.inputTexels()) + shaders::arrayInstance + glslSupport() +
                       "int opl_texelsOf(int member) { return ";
    std::string cases;
    for (std::size_t index = 0; index < material.members.size(); ++index) {
        const std::string test = index + 1 < material.members.size() ? "member == " + std::to_string(index) : "true";
        text += test + " ? " + std::to_string(material.texelsOfMembers[index]) + " : ";
        cases += "if (" + test + ") {\n" + printMember(material, index) + "} else ";
    }
    return text + "0; }\nvoid shade(int member, int first, float point) {\nuvec4 texels[" +
           std::to_string(material.texelsPerParticle()) + "];\n" + cases + "{}\n}\n";
}

std::string printSlots() {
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
                                                                    {"VELOCITY", drawn::Velocity},
                                                                    {"TEMPERATURE", drawn::Temperature},
                                                                    {"ABSORPTION", drawn::Absorption},
                                                                    {"IN_WORLD", style::InWorld},
                                                                    {"FACING", drawn::Facing},
                                                                    {"TRAIL_HEAD", drawn::TrailHead},
                                                                    {"SOFTNESS", style::Softness},
                                                                    {"EROSION", style::Erosion},
                                                                    {"GRAIN", style::Grain},
                                                                    {"COLUMNS", drawn::Grid},
                                                                    {"ROWS", drawn::Grid + 1},
                                                                    {"FIRST_LAYER", style::FirstLayer},
                                                                    {"LAYER_COUNT", style::Layers},
                                                                    {"RELIEF", style::Relief}})
        text += glslDefine(name, number);
    return text + "float drawn[" + std::to_string(style::Count) + "];\n";
}

std::string printRibbonConstants(const Material& material) {
    const Look& look = material.look();
    if (look.primitive == Look::Primitive::Ribbon)
        return "const float longestLink = " + glslFloat(look.longestLink > 0.0 ? look.longestLink : 1e30) + ";\n";
    const CompiledEmitter& emitter = *material.members[0].emitter;
    return glslDefine("TRAIL_POINTS", look.trailPoints) +
           glslDefine("TRAIL_WORD",
                      placeOf(material.columns, emitter.layout.attributes[look.firstTrailAttribute].column));
}

/// The colour into which fog takes a particle is the one that leaves the picture as it is.
const char* blendDefine(const EmitterConfig& config) {
    const std::string& blend = config.get("blend").text;
    if (blend == "haze") return "HAZE";
    if (blend != "factors") return blend == "opaque" ? "OPAQUE" : "PREMULTIPLIED";
    const std::string& behind = config.get("destinationFactor").text;
    if (behind == "one" || behind == "oneMinusSourceColor") return "FOG_TO_BLACK";
    return behind == "sourceColor" || config.get("sourceFactor").text == "destinationColor" ? "FOG_TO_WHITE"
                                                                                            : "FOG_TO_FOG";
}

using Defines = std::initializer_list<std::pair<const char*, bool>>;

/// What both stages start with.
std::string printHeader(const SpriteStyle& style, Defines own) {
    const auto has = [&](SpriteStyle::Feature feature) { return (style.features & feature) != 0; };
    std::string header = "#define OPL_MATERIAL_PERIOD " + glslFloat(Look::materialPeriod) +
                         "\n#define OPL_GLARE_PIXELS " + glslFloat(Look::glarePixels) + "\n";
    const Defines common{{"SOFT", has(SpriteStyle::Softness)},
                         {"LAYERS", has(SpriteStyle::BuiltInSprites)},
                         {"BLENDS_CELLS", has(SpriteStyle::BlendedCells)},
                         {"HAS_RELIEF", has(SpriteStyle::Relief)},
                         {"ALIGNED", has(SpriteStyle::Alignment)},
                         {"LIGHTING", has(SpriteStyle::Lighting)},
                         {"VOLUME", has(SpriteStyle::Volume)},
                         {"NORMAL_MAP", has(SpriteStyle::NormalMap)},
                         {"SIX_WAY_MAPS", has(SpriteStyle::SixWayMaps)},
                         {"MOTION_MAP", has(SpriteStyle::MotionMap)},
                         {"OPL_TUBES", has(SpriteStyle::Tubes)},
                         {"OPL_GLARE", has(SpriteStyle::Glare)},
                         {"OPL_EROSION", has(SpriteStyle::Erosion)},
                         {"WRITES_DEPTH", style.depth.writes},
                         {"OPL_CLAMPS_DEPTH", style.depth.clamps && has(SpriteStyle::Softness)},
                         {"IMAGE_CELLS", has(SpriteStyle::ImageCells)}};
    for (const Defines& defines : {own, common})
        for (const auto& [name, holds] : defines)
            if (holds) header += glslDefine(name, 1);
    return header + shaders::hostVariant + shaders::skyHaze;
}

/// `main` defines show(), and then the vertex shader's main(). `fragmentStart` comes before the fragment shader's code.
std::shared_ptr<const ShaderFamily> makeShaders(const SpriteStyle& style, Defines own, const std::string& main,
                                                const std::string& fragmentStart) {
    const std::string header = printHeader(style, own);
    return ShaderFamily::of(
        {header + "#define PASSED out\n" + shaders::passed + printSlots() + shaders::view + shaders::particleVertex +
             shaders::detail + shaders::thermal + shaders::scenery + shaders::shadows + shaders::hostLamps +
             shaders::lighting + shaders::corner + shaders::tubeVertex + shaders::glareVertex + main,
         header + "#define PASSED in\n" + shaders::passed + "layout(location = 0) out vec4 fragment;\n",
         shaders::imageCell + fragmentStart + shaders::sceneDepth + shaders::sceneDistance + shaders::softening +
             shaders::surfaceLight + shaders::billows + shaders::tubeFragment + shaders::glareFragment +
             shaders::particleFragment});
}

std::string printSamplers(const SpriteStyle& style) {
    std::string text;
    for (unsigned int image = 0; image < style.images; ++image)
        text += "uniform sampler2D opl_image" + std::to_string(image) + ";\n";
    return text;
}

/// Statements that return the texel of the picture `opl_picture` at `place`, by the gradients `across` and `up`.
std::string printChoice(const SpriteStyle& style) {
    std::string text;
    if ((style.features & SpriteStyle::BuiltInSprites) != 0)
        text = std::string(style.images > 0 ? "if (opl_picture < 0) " : "") +
               "return opl_sampleSprite(vec3(place, corner.z), across, up);\n";
    for (unsigned int image = 0; image < style.images; ++image)
        text += (image + 1 < style.images ? "if (opl_picture == " + std::to_string(image) + ") " : "") +
                "return opl_sampleImage(opl_image" + std::to_string(image) + ", corner.xy, place, across, up);\n";
    return text;
}

/// Defines samplePicture(), for records that may show the computed sprites and any of several images.
std::string printPictures(const SpriteStyle& style, bool chooses) {
    const std::string text = printSamplers(style) + "vec4 samplePicture(vec3 corner, vec2 place) {\n";
    if (!chooses)
        return text +
               ((style.features & SpriteStyle::BuiltInSprites) != 0
                    ? "return opl_sampleSprite(vec3(place, corner.z), GRADIENTS(place));"
                    : "return opl_sampleImage(opl_image0, corner.xy, place);") +
               "\n}\n";

    // Derivatives are undefined inside a branch.
    return text + "mat2 gradients = mat2(GRADIENTS(place));\nvec2 across = gradients[0], up = gradients[1];\n" +
           printChoice(style) + "}\n";
}

} // namespace

std::shared_ptr<const ShaderFamily> makeArrayShaders(const Material& material, bool hasTable) {
    using Primitive = Look::Primitive;
    const Primitive primitive = material.look().primitive;
    const bool isRibbon = primitive == Primitive::Ribbon || primitive == Primitive::Trail;
    const char* const blend = blendDefine(*material.members[0].emitter->config);
    const bool hidesClearPixels = std::string_view(blend) == "PREMULTIPLIED" && !material.style.depth.writes;
    const std::string main = primitive == Primitive::Mesh ? shaders::meshVertex
                             : isRibbon ? printRibbonConstants(material) + shaders::ribbonJoint + shaders::ribbonVertex
                                        : shaders::spriteVertex;
    return makeShaders(
        material.style,
        {{blend, true},
         {material.source->shaderDefine(), true},
         {"ONE_TRIANGLE_IF_SMALL", primitive == Primitive::Billboard && hidesClearPixels},
         {"RIBBONS", isRibbon},
         {"ARRAY", true},
         {"MESHES", primitive == Primitive::Mesh},
         {"POINTS", primitive == Primitive::Point},
         {"SHADED_SMOOTHLY", primitive == Primitive::Mesh || isRibbon},
         {"SORTED", hasTable},
         {"OPL_INSTANCE_TABLE", hasTable},
         {"WRAPPED", material.look().isEverywhere},
         {"PREMULTIPLIED_IMAGES", material.image && premultipliesImage(*material.members[0].emitter->config)}},
        printShade(material) + shaders::arrayParticle + main, printPictures(material.style, false));
}

std::shared_ptr<const ShaderFamily> makeSpriteShaders(const SpriteStyle& style) {
    const bool hasRibbons = (style.features & SpriteStyle::Ribbons) != 0;
    const bool chooses = style.images + ((style.features & SpriteStyle::BuiltInSprites) != 0 ? 1 : 0) > 1;
    return makeShaders(style,
                       {{"PREMULTIPLIED", true},
                        {"SORTED", true},
                        {"OPL_RIBBON_RECORDS", hasRibbons},
                        {"SHADED_SMOOTHLY", hasRibbons},
                        {"ONE_TRIANGLE_IF_SMALL", !style.depth.writes},
                        {"PREMULTIPLIED_IMAGES", style.images > 0},
                        {"CHOOSES_PICTURE", chooses}},
                       std::string(shaders::spriteRecord) + (hasRibbons ? shaders::ribbonJoint : "") +
                           shaders::spriteVertex,
                       printPictures(style, chooses));
}

std::shared_ptr<const ShaderFamily> makeVeilShaders(const SpriteStyle& style) {
    const std::string header = printHeader(style, {});
    return ShaderFamily::of(
        {header + shaders::veilVertex, header + "layout(location = 0) out vec4 fragment;\n",
         std::string(shaders::view) + shaders::sceneDepth + shaders::sceneDistance + shaders::veilFragment});
}

std::shared_ptr<const ShaderFamily> makeMarkShaders(const SpriteStyle& style) {
    const std::string header = printHeader(style, {{"MARKS", true}});
    return ShaderFamily::of(
        {header + "#define PASSED out\n" + shaders::markPassed + printSlots() + shaders::view + shaders::thermal +
             shaders::markVertex,
         header + "#define PASSED in\n" + shaders::markPassed + "layout(location = 0) out vec4 fragment;\n",
         shaders::imageCell + printSamplers(style) +
             "vec4 samplePicture(vec3 corner, vec2 place, vec2 across, vec2 up) {\n" + printChoice(style) + "}\n" +
             shaders::view + shaders::hostLamps + shaders::sceneDepth + shaders::sceneDistance +
             shaders::markFragment});
}

} // namespace osgParticleLesson
