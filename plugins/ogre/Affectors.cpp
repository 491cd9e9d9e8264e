#include "ogre/System.h"

#include <algorithm>

namespace osgParticleLesson::importers {

std::string specialisationOf(Fields& affector) {
    return affector.choice("affect_specialisation", "special_default special_ttl_increase special_ttl_decrease");
}

void addAffectors(System& system, Stream& stream) {
    // Affectors that replace the colour do so at every step, so they go after those that add to it.
    for (const bool replacing : {false, true}) {
        for (Component& affector : stream.pool.affectors) {
            if (isAmong(affector.type, "colour colourinterpolator colourimage") != replacing) continue;
            const std::vector<const Statement*> excluded = affector.fields.all("exclude_emitter");
            const bool skips = std::any_of(excluded.begin(), excluded.end(),
                                           [&](const Statement* each) { return each->joined() == stream.source.name; });
            // An affector that excludes this emitter is still read, for its warnings. It may change existing modules,
            // so copies of them are restored afterwards.
            EmitterConfig::Modules before = stream.config->getModules();
            for (osg::ref_ptr<Module>& module : before)
                if (skips) module = osg::clone(module.get(), osg::CopyOp::SHALLOW_COPY);
            affector.fields.accept("mass_affector position affect_specialisation");
            if (affector.isTemplate) affector.fields.abandon("is skipped, because affectors cannot be emitted");
            else if (isAmong(affector.type, "particlefollower line flockcentering velocitymatching collisionavoidance "
                                            "interparticlecollider"))
                affector.fields.abandon(
                    "is skipped, because particles cannot act on one another or return to their birthplace");
            else if (!addForce(system, stream, affector) && !addLookAffector(system, stream, affector))
                affector.fields.abandon("is an unknown type of affector, and is skipped");
            if (skips) stream.config->setModules(before);
        }
    }
    if (stream.pool.own.fields.find("max_velocity"))
        system.add(stream, stream.pool.own, "SpeedLimit",
                   {{"most", stream.pool.own.fields.number("max_velocity", endless)}});
}

} // namespace osgParticleLesson::importers
