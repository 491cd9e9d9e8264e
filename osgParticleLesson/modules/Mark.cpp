#include "modules/Describe.h"

#include <osg/Math>

namespace osgParticleLesson::modules {
namespace {

/// The attributes that keep the Z and the Y of the axes that a mark was born with.
std::array<Float*, 6> storedAxes(Recorder& particle) {
    std::array<Float*, 6> words{};
    for (std::size_t word = 0; word < words.size(); ++word)
        words.at(word) = &particle.drawingAttribute("markAxis" + std::to_string(word));
    return words;
}

void storeAxes(Recorder& particle) {
    const Axes axes = chosenAxes(particle);
    const Vec3 normal = normalize(axes.z) * length(particle.emitterAxes().x);
    const std::array<Float, 6> values{normal.x, normal.y, normal.z, axes.y.x, axes.y.y, axes.y.z};
    const std::array<Float*, 6> words = storedAxes(particle);
    for (std::size_t word = 0; word < words.size(); ++word) *words.at(word) = values.at(word);
}

void layMark(Recorder& particle) {
    const std::array<Float*, 6> words = storedAxes(particle);
    particle.drawing.axis = {*words[0], *words[1], *words[2]};
    particle.drawing.up = {*words[3], *words[4], *words[5]};
    particle.drawing.thickness = particle.number("thickness");
    particle.drawing.steepest = particle.number("slope") * osg::DegreesToRadians(1.0);
}

/// Whether the module needs particles that are stepped, or that belong to their node.
bool conflictsWithMarks(const Module& module) {
    const ModuleType& type = typeOf(module);
    return type.cause != ModuleType::Cause::None || (type.stage == Stage::Update && type.isRegion) ||
           type.needsEveryStep || (type.stage == Stage::Init && !module.get("action").text.empty()) ||
           (type.sets == Quantity::Primitive && type.name != "Billboards" && type.name != "Ribbon") ||
           type.sets == Quantity::Wrapping || type.name == "Refill";
}

std::string findMarkError(const Module& /*module*/, const EmitterConfig& emitter) {
    if (const std::string& blend = emitter.get("blend").text; blend != "translucent" && blend != "additive")
        return "marks are translucent or additive, and cannot have 'blend " + blend + "'";
    for (const osg::ref_ptr<Module>& other : emitter.getModules())
        if (conflictsWithMarks(*other) && other->get("enabled").toFlag())
            return "marks lie where they are born and take no steps, so their emitter cannot have this " +
                   other->getType();
    return {};
}

std::string warnOfMark(const Module& /*module*/, const EmitterConfig& emitter) {
    for (const osg::ref_ptr<Module>& other : emitter.getModules()) {
        if (other->getType() == "Light" || other->getType() == "Thin") return "marks ignore " + other->getType();
        for (const char* field : {"align", "stretch", "leastPixels", "mostPixels"})
            if (other->getType() == "Billboards" && other->getValues().count(field) > 0)
                return std::string("marks ignore the '") + field + "' of Billboards";
    }
    return {};
}

} // namespace

ModuleType describeMark() {
    PropertyInfo axes = axesProperty();
    axes.defaultValue = "emitter";
    axes.help = "It is projected along Z: 'upright' is straight down, and 'emitter' turns with the emitter, a spawn's "
                "normal or a collision's.";
    ModuleType type("Mark", Stage::Render,
                    "Projects the billboards or the ribbon on to the scene, as decals that outlive their node. All "
                    "copies of the effect share the capacity.",
                    {number("thickness", 0.5, distance, "How far above and below its plane it touches surfaces."),
                     number("slope", 60.0, {0.0, 180.0, "degrees"},
                            "The greatest angle between its normal and a touched surface's."),
                     axes},
                    [](Recorder& /*particle*/) {});
    type.configure = [](const Module& /*module*/, EmitterContext& context) { context.isMark = context.world = true; };
    type.recordBirth = storeAxes;
    type.recordAfterRender = layMark;
    type.findError = findMarkError;
    type.findWarning = warnOfMark;
    return fixing(Quantity::None, type);
}

} // namespace osgParticleLesson::modules
