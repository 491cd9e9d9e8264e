// Registers a custom module, and prints the position of a particle that it moves.

#include <osgParticleLesson/CustomModule.h>
#include <osgParticleLesson/Simulation.h>

#include <iostream>

namespace {

using namespace osgParticleLesson;
using namespace osgParticleLesson::symbols;

/// Returns an error message, or an empty string on success. Files, validation and editors use the module's description,
/// and both back ends run its kernel.
std::string registerSpring() {
    PropertyInfo stiffness;
    stiffness.name = "stiffness";
    stiffness.defaultValue = 1.0;
    stiffness.maximum = 1000.0;
    stiffness.unit = "1/s^2";
    stiffness.help = "The acceleration for each metre from the emitter.";
    stiffness.variation = PropertyInfo::Variation::Life;

    return registerModule({"Spring", ModuleInfo::Stage::Update, "Ties particles to the emitter.", {stiffness}},
                          [](ParticleKernel& particle) {
                              // These values are symbols: the arithmetic is recorded once, and run for all particles.
                              const Vec3 stretch = particle.position();
                              particle.accelerate(stretch * -particle.number("stiffness"));
                              particle.killWhere(length(stretch) > 100.0);
                          });
}

} // namespace

int main() {
    if (const std::string refusal = registerSpring(); !refusal.empty()) {
        std::cerr << refusal << '\n';
        return 1;
    }
    const osg::ref_ptr effect = new Effect;
    effect->set("step", 0.001);
    EmitterConfig& emitter = *effect->addEmitter();
    emitter.addModule("Burst", {{"count", 1}});
    emitter.addModule("Lifetime", {{"seconds", 10}});
    emitter.addModule("BoxVelocity", {{"velocity", osg::Vec3d(2, 0, 0)}});
    emitter.addModule("Spring", {{"stiffness", 4}});

    // The particle's X follows sin(2 t).
    Simulation simulation(effect);
    for (const double time : {0.5, 1.0, 2.0}) {
        simulation.advanceTo(time);
        std::cout << time << ' ' << simulation.getParticles().at(0).position.x() << '\n';
    }
}
