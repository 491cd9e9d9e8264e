#include "modules/Describe.h"

namespace osgParticleLesson::modules {
namespace {

std::array<Float*, 3> storedMaterial(Recorder& particle) {
    return {&particle.drawingAttribute("materialX"), &particle.drawingAttribute("materialY"),
            &particle.drawingAttribute("materialZ")};
}

/// A particle's material coordinate is where it was born, so that the billows drift with it. It moves with the time of
/// birth too, for an emitter that stands still.
void storeMaterial(Recorder& particle) {
    const auto wrapped = [](Float length) {
        return cancel(length, floor(length * (1.0 / Look::materialPeriod) + 0.5) * Look::materialPeriod);
    };
    constexpr std::array<double, 3> metresPerSecond{-1.5, 3.0, -2.5};
    const std::array<Float*, 3> words = storedMaterial(particle);
    for (std::size_t axis = 0; axis < words.size(); ++axis)
        *words.at(axis) = wrapped(particle.attributes[attribute::Anchor + axis]) +
                          wrapped(particle.time * metresPerSecond.at(axis)) +
                          particle.attributes[attribute::Position + axis];
}

void recordTube(Recorder& particle) {
    Look& look = particle.emitter.look;
    look.setShape(Look::Primitive::Ribbon, Look::mitreRadius);
    look.longestLink = particle.value("longestLink").toNumber();
    Recorder::Drawing& drawing = particle.drawing;
    drawing.facing = static_cast<int>(Look::Facing::Tube);
    const std::array<Float*, 3> words = storedMaterial(particle);
    drawing.axis = {*words[0], *words[1], *words[2]};
    drawing.up = {particle.number("billow"), particle.number("split"), particle.number("breakup")};
}

std::string findTubeError(const Module& /*module*/, const EmitterConfig& emitter) {
    if (const std::string& blend = emitter.get("blend").text; blend != "translucent" && blend != "additive")
        return "a tube is translucent or additive, and cannot have 'blend " + blend + "'";
    return emitter.get("depthWrite").toFlag() ? "a tube is a volume, and has no depth to write" : "";
}

std::string warnOfTube(const Module& /*module*/, const EmitterConfig& emitter) {
    for (const char* field : {"sprite", "texture", "softness", "erosion"})
        if (emitter.getValues().count(field) > 0) return std::string("a tube does not use '") + field + "'";
    return {};
}

} // namespace

ModuleType describeTube() {
    ModuleType type(
        "Tube", Stage::Render,
        "Joins the particles as a Ribbon does, into a round, billowing volume. Their alpha is its optical depth "
        "through the middle, and may exceed 1.",
        {number("billow", 0.6, fraction, "How far billows stand out, in radii."),
         number("breakup", 0.0, fraction, "How much the density varies between billows and gaps."),
         number("split", 0.0, {0.0, 0.7}, "Parts it into two tubes, each this many radii from the middle."),
         fixed(number("longestLink", 0.0, distance,
                      "The greatest distance that it joins, so that a teleport breaks it; 0 means no limit."))},
        recordTube);
    type.recordBirth = storeMaterial;
    type.findError = findTubeError;
    type.findWarning = warnOfTube;
    return fixing(Quantity::Primitive, type);
}

} // namespace osgParticleLesson::modules
