#include "modules/Describe.h"

namespace osgParticleLesson::modules {
namespace {

void recordPace(Recorder& particle) {
    particle.motion.pace = particle.motion.pace * particle.number("pace");
    if (!particle.isAlwaysOn()) return;
    particle.motion.euler = particle.chosen("method", "euler");
    particle.motion.forcesFirst = particle.chosen("method", "forcesFirst");
}

std::string warnOfMethod(const Module& module, const EmitterConfig& emitter) {
    const Module* last = nullptr;
    for (const osg::ref_ptr<Module>& other : emitter.getModules())
        if (other->getType() == "Motion" && other->get("enabled").toFlag()) last = other.get();
    const bool isReplaced =
        module.getValues().count("method") > 0 && last && last->get("method") != module.get("method");
    return isReplaced ? "the Motion after it replaces its method" : "";
}

} // namespace

ModuleType describeMotion() {
    ModuleType type(
        "Motion", Stage::Update, "Changes how velocity turns into movement, which needs no module by default.",
        {number("pace", 1.0, {0.0, 1e6}, "Multiplies the distance moved, but not the velocity or the ageing."),
         choice("method", {"exact", "euler", "forcesFirst"},
                "'exact' solves each step. 'euler' moves by the velocity at its start, as older systems do. "
                "'forcesFirst' applies the forces before moving, and gives newborns a whole step.")},
        recordPace);
    type.recordRender = recordPace;
    type.isFixed = [](const Module& module, const EmitterConfig&) { return module.get("method").text != "exact"; };
    type.findWarning = warnOfMethod;
    type.needsEveryStep = true;
    return type;
}

} // namespace osgParticleLesson::modules
