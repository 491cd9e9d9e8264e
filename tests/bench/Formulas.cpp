// What formulas and links cost, against the same effects without them.

#include "Rows.h"
#include "Stage.h"
#include "support/DataPath.h"

#include <osgParticleLesson/CustomModule.h>

namespace bench {
namespace {

using namespace osgParticleLesson;

/// A spring to the emitter that stiffens with age.
void registerSpring() {
    const std::string refusal = registerModule(
        {"Spring", ModuleInfo::Stage::Update, "Ties particles to the emitter.", {}}, [](ParticleKernel& particle) {
            particle.accelerate(particle.position() * -(0.5 + 2.0 * symbols::sqrt(particle.age())));
        });
    if (!refusal.empty()) throw std::runtime_error(refusal);
}

void addSpringFormula(EmitterConfig& emitter) {
    emitter.addModule("Acceleration", {{"acceleration", Value::parse("-position.xyz*(0.5+2*sqrt(age))").value()}});
}

osg::ref_ptr<osg::Node> makeLinkedFire() {
    const osg::ref_ptr effect = new Effect;
    effect->set("seedFromPlace", true);
    effect->addEmitter()->addModule("Link", {{"file", tests::dataPath("effects/fire.osgt")}});
    return new ParticleNode(effect);
}

} // namespace

void measureFormulas() {
    registerSpring();
    Stage byFormula(ourFountainWith(addSpringFormula), 100000);
    Stage byModule(ourFountainWith([](EmitterConfig& emitter) { emitter.addModule("Spring"); }), 100000);
    Stage noParticles(noFountain, 0);
    printCost("the fountain of 100,000, with a spring as a formula", "as a module in C++",
              costsOf({&byFormula, &byModule, &noParticles}, 12), "1×");

    const workloads::Crowd crowd = workloads::endlessPresets().at(0).second;
    Stage linked(workloads::makeField(makeLinkedFire, crowd));
    Stage direct(workloads::makeField([] { return loadPreset("fire"); }, crowd));
    Stage empty(workloads::makeField([] { return new osg::Group; }, crowd));
    printCost("the field of 1,000 `fire`, each through a link", "loaded directly",
              costsOf({&linked, &direct, &empty}, 6), "1×");
}

} // namespace bench
