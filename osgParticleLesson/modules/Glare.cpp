#include "modules/Describe.h"

namespace osgParticleLesson::modules {
namespace {

void recordGlare(Recorder& particle) {
    particle.emitter.look.setShape(Look::Primitive::Billboard, Look::glareRadius);
    particle.drawing.facing = static_cast<int>(Look::Facing::Glare);
    particle.drawing.axis = {particle.number("brightness"), 0.0, 0.0};
}

/// Draws it at the near side of its source, so that the source's own particles do not dim it.
void shineInFront(Recorder& particle) {
    particle.drawing.glow = 1.0;
    particle.drawing.lit = 0.0;
    if (particle.isForBounds) return;
    const Axes toView = Recorder::inputAxes(particle.emitter.look.inWorld ? input::WorldToView : input::LocalToView);
    const Boolean isParallel = Float(load(Op::Input, input::PixelSize)) > 0.0;
    const Boolean isPerspective = Float(load(Op::Input, input::PixelSize + 1)) > 0.0;
    const Vec3 away = select(isParallel, Vec3{-toView.x.z, -toView.y.z, -toView.z.z}, particle.fromEye());
    const Float shift = min(particle.size() * 0.75, length(particle.fromEye()) * 0.25);
    particle.setPosition(particle.position() - normalize(away) * select(isParallel | isPerspective, shift, 0.0));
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
    ModuleType type("Glare", Stage::Render,
                    "Draws the glare of a bright source of the particle's size and colour: a point from afar, and a "
                    "faint halo from close by. The sprite shapes its rim.",
                    {number("brightness", 300.0, {0.0, large},
                            "How many times brighter than its colour it is to a dark-adapted eye: 300 for a fire, and "
                            "10,000 for a flare.")},
                    recordGlare);
    type.recordAfterRender = shineInFront;
    type.findError = findGlareError;
    type.findWarning = warnOfGlare;
    return fixing(Quantity::Primitive, type);
}

} // namespace osgParticleLesson::modules
