#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeLight() {
    ModuleType type(
        "Light", Stage::Render,
        "Makes the particles a lamp, with their colour and flicker, for findLights() and for smoke with 'shading "
        "volume'.",
        {fixed(
            number("power", 1.0, {0.0, large},
                   "The brightness at 1 m, relative to sunlight, for each square metre of white, opaque particles."))},
        [](Recorder& particle) {
            // A module is recorded once for each kernel that needs it, so the sum starts from 0 each time.
            double& power = particle.emitter.look.lightPower = 0.0;
            for (const osg::ref_ptr<Module>& module : particle.emitter.config.getModules())
                if (module->getType() == "Light" && module->get("enabled").toFlag())
                    power += module->get("power").toNumber();
        });
    type.isFixed = [](const Module&, const EmitterConfig&) { return true; };
    return type;
}

} // namespace osgParticleLesson::modules
