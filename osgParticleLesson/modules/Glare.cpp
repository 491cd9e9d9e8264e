#include "modules/Describe.h"

namespace osgParticleLesson::modules {
namespace {

void recordGlare(Recorder& particle) {
    particle.emitter.look.setShape(Look::Primitive::Billboard, Look::glareRadius);
    particle.drawing.facing = static_cast<int>(Look::Facing::Glare);
    particle.drawing.axis = {particle.number("brightness"), 0.0, 0.0};
}

std::string findGlareError(const Module& /*module*/, const EmitterConfig& emitter) {
    if (const std::string& blend = emitter.get("blend").text; blend != "translucent" && blend != "additive")
        return "glare adds light, and cannot have 'blend " + blend + "'";
    return emitter.get("depthWrite").toFlag() ? "glare has no depth to write" : "";
}

std::string warnOfGlare(const Module& /*module*/, const EmitterConfig& emitter) {
    for (const char* field : {"lighting", "softness", "erosion"})
        if (emitter.getValues().count(field) > 0) return std::string("glare does not use '") + field + "'";
    for (const osg::ref_ptr<Module>& other : emitter.getModules())
        if (other->getType() == "Glow" && other->get("enabled").toFlag())
            return "glare only adds light, whatever Glow says";
    return {};
}

} // namespace

ModuleType describeGlare() {
    ModuleType type(
        "Glare", Stage::Render,
        "Draws each particle as the glare of a bright source of its size and colour: a point of light from far off, "
        "and a faint halo from close by. It is weaker by day, and dims behind smoke and scenery. The sprite shapes its "
        "rim.",
        {number("brightness", 300.0, {0.0, large},
                "How many times brighter than its colour the source is, to an eye that is used to the dark. That is "
                "about 300 for a fire, and 10,000 for a flare.")},
        recordGlare);
    type.recordAfterRender = [](Recorder& particle) {
        particle.drawing.glow = 1.0;
        particle.drawing.lit = 0.0;
    };
    type.findError = findGlareError;
    type.findWarning = warnOfGlare;
    return fixing(Quantity::Primitive, type);
}

} // namespace osgParticleLesson::modules
