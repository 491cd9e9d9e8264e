#include <osgParticleLesson/EmitterConfig.h>

#include "base/Text.h"
#include "formula/Names.h"
#include "model/BlendFactors.h"
#include "model/Children.h"
#include "model/Properties.h"
#include "model/SpriteKinds.h"

#include <utility>

namespace osgParticleLesson {
namespace {

bool usesParameter(const EmitterConfig& emitter, const std::string& name) {
    const auto reads = [&](const Configurable* object) {
        return anyName(*object, [&](const std::string& each) { return each == name; });
    };
    return reads(&emitter) || std::any_of(emitter.getModules().begin(), emitter.getModules().end(), reads);
}

bool hasTexture(const Configurable& emitter) { return !emitter.get("texture").text.empty(); }
bool hasNoTexture(const Configurable& emitter) { return !hasTexture(emitter); }
bool hasLitTexture(const Configurable& emitter) {
    return hasTexture(emitter) && emitter.get("shading").text == "volume";
}
bool hasMotionMap(const Configurable& emitter) { return !emitter.get("motionMap").text.empty(); }
bool takesLight(const Configurable& emitter) { return emitter.get("lighting").toNumber() > 0.0; }
bool blendsByFactors(const Configurable& emitter) { return emitter.get("blend").text == "factors"; }
bool isHaze(const Configurable& emitter) { return emitter.get("blend").text == "haze"; }
bool isTranslucent(const Configurable& emitter) { return emitter.get("blend").text == "translucent"; }
bool isNotOpaque(const Configurable& emitter) { return emitter.get("blend").text != "opaque"; }

} // namespace

EmitterConfig::EmitterConfig() = default;

EmitterConfig::~EmitterConfig() = default;

EmitterConfig::EmitterConfig(const EmitterConfig& other, const osg::CopyOp& copyop)
    : Configurable(other, copyop), _modules(children::copy(other._modules, copyop)), _parameters(other._parameters),
      _directory(other._directory), _borrowed(other._borrowed), _fileSource(other._fileSource) {}

void EmitterConfig::setModules(Modules modules) {
    _modules = children::withoutNulls(std::move(modules));
    modified();
}

Module* EmitterConfig::addModule(const std::string& type, const std::map<std::string, Value>& values) {
    _modules.emplace_back(new Module(type, values));
    modified();
    return _modules.back().get();
}

void EmitterConfig::setParameters(std::vector<Parameter> parameters) {
    _parameters = std::move(parameters);
    modified();
}

std::vector<Parameter> EmitterConfig::getStandaloneParameters() const {
    std::vector<Parameter> parameters = _parameters;
    for (const Parameter& parameter : _borrowed) {
        if (const int own = indexOfName(parameters, parameter.name); own >= 0) parameters[own] = parameter;
        else if (usesParameter(*this, parameter.name)) parameters.push_back(parameter);
    }
    return parameters;
}

void EmitterConfig::borrow(const std::vector<Parameter>& declared) {
    for (const Parameter& earlier : std::exchange(_borrowed, declared))
        if (indexOfName(declared, earlier.name) < 0 && indexOfName(_parameters, earlier.name) < 0 &&
            usesParameter(*this, earlier.name))
            _borrowed.push_back(earlier);
}

void EmitterConfig::setDirectory(std::string directory) {
    _directory = std::move(directory);
    modified();
}

const std::vector<PropertyInfo>& EmitterConfig::getProperties() const {
    using namespace property;
    static const std::vector<PropertyInfo> properties{
        integer("capacity", 10000, {1, 1 << 24, "particles"},
                "The most particles alive at once. Further births are dropped."),
        choice("space", {"local", "world"},
               "Local particles move with their node; world particles stay where they were born."),
        fixed(rare(number("step", 0.0, {0.0, 1.0, "s"},
                          "A longer step for slow particles, as a multiple of the effect's; 0 for the effect's own."))),
        limited(vector("origin", {}, coordinate, "The place in the node from which the modules measure positions."),
                PropertyInfo::Variation::Birth),
        fixed(number("start", 0.0, duration, "When the emitter begins. Its modules' times count from then.")),
        leading(choice("blend", {"translucent", "additive", "opaque", "factors", "haze"},
                       "Whether particles cover what is behind them, add light, hide it, use the two blend factors, or "
                       "bend it as hot air does.")),
        onlyIf(blendsByFactors, choice("sourceFactor", namesOf(blendFactors()),
                                       "With 'blend factors', what multiplies a particle's colour.")),
        onlyIf(blendsByFactors, choice("destinationFactor", namesOf(blendFactors()),
                                       "With 'blend factors', what multiplies the colour behind it.")),
        leading(onlyIf(hasNoTexture,
                       choice("sprite", namesOf(spriteKinds()), "The built-in picture, used if there is no texture."))),
        leading(file("texture", "An image file or a data URI, in place of the sprite.")),
        onlyIf(hasLitTexture,
               file("normalMap", "The texture's normals, with X right and Y up. It needs 'shading volume'.")),
        onlyIf(hasLitTexture, file("sixWayPositive", "The texture lit from the right, above and behind, as red, green "
                                                     "and blue. It needs 'sixWayNegative' and 'shading volume'.")),
        onlyIf(hasLitTexture,
               file("sixWayNegative", "The other half of 'sixWayPositive': lit from the left, below and in front.")),
        onlyIf(hasTexture, file("motionMap", "Each texel's motion to the next cell, in red and green, where 0.5 is "
                                             "still. It needs a Flipbook with 'blend true'.")),
        fixed(onlyIf(hasMotionMap,
                     number("motionStrength", 0.1, {-1.0, 1.0}, "The motion map's full red, in widths of a cell."))),
        fixed(onlyIf(
            isHaze, number("distortion", 0.03, fraction, "How far haze shifts the picture, in widths of a particle."))),
        onlyIf(takesLight,
               choice("shading", {"flat", "volume"},
                      "Whether 'lighting' is one colour, or the sun, the sky and nearby flames, with shadows.")),
        fixed(number("lighting", 0.0, fraction, "The share of the colour that the host's light scales.")),
        fixed(onlyIf(isNotOpaque, number("softness", 0.0, distance,
                                         "The distance over which particles fade into a surface behind them."))),
        fixed(
            number("erosion", 0.0, fraction,
                   "How much moving noise breaks the picture up, and shreds it as it fades. The mean opacity stays.")),
        fixed(onlyIf(
            [](const Configurable& emitter) { return emitter.get("erosion").toNumber() > 0.0; },
            integer("grain", 6, {1.0, 255.0}, "How many of the erosion's largest patches fit across a particle."))),
        rare(
            onlyIf(isTranslucent, flag("sorted", true, "Whether translucent particles are drawn from back to front."))),
        rare(flag("depthTest", true, "Whether nearer objects hide particles.")),
        rare(onlyIf(isNotOpaque, flag("depthWrite", false,
                                      "Whether particles hide objects drawn after them. Opaque particles always do."))),
        rare(flag("essential", false, "Whether quality and budgets leave it whole, as a flash or a tracer needs.")),
        rare(flag("visible", true, "Hidden particles still move, collide and fire triggers.")),
        flag("enabled", true, "While it is off, the emitter has no births."),
    };
    return properties;
}

} // namespace osgParticleLesson
