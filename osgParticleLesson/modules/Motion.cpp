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
    ModuleType type("Motion", Stage::Update,
                    "Changes how velocity turns into movement. Particles also move without this module.",
                    {number("pace", 1.0, {0.0, 1e6},
                            "The factor by which the distance that a particle moves is multiplied. Its velocity and "
                            "its ageing do not change."),
                     choice("method", {"exact", "euler", "forcesFirst"},
                            "How motion is integrated: 'exact' solves each step exactly, 'euler' moves by the velocity "
                            "at the step's start, as many older systems do, and 'forcesFirst' applies the forces "
                            "before it moves, and gives newborn particles a whole step.")},
                    recordPace);
    type.recordRender = recordPace;
    type.isFixed = [](const Module& module, const EmitterConfig&) { return module.get("method").text != "exact"; };
    type.findWarning = warnOfMethod;
    type.needsEveryStep = true;
    return type;
}

} // namespace osgParticleLesson::modules
