#include "modules/Shapes.h"

#include <cmath>

namespace osgParticleLesson::modules {

ModuleType describePolarShape() {
    return outlined(
        outlineDisc,
        setting(
            Quantity::Position,
            {"PolarShape",
             Stage::Init,
             "Places births by a radius and two angles. Random ranges give arcs and sectors, and 'step' gives spirals.",
             {centerProperty(), axisProperty(),
              leading(number("radius", 1.0, coordinate, "The distance from the centre.")),
              number("radiusSpread", 0.0, coordinate,
                     "The most added to 'radius' at random, so as to fill a disc evenly."),
              tiltProperty(), turnProperty(),
              fixed(rare(number("step", 0.0, {-1e6, 1e6, "degrees"}, "What each birth adds to 'turn'.")))},
             [](Recorder& particle) {
                 // The angle is summed in two parts, because serial times step would lose its fraction in a float.
                 constexpr double block = 4096.0;
                 const double step = particle.value("step").toNumber() / degreesPerTurn;
                 const Float blocks = floor(particle.serial() * (1.0 / block));
                 const Float turns =
                     (particle.serial() - blocks * block) * step + blocks * (step * block - std::floor(step * block));
                 const Float radius =
                     particle.number("radius") + particle.number("radiusSpread") * sqrt(particle.random());
                 particle.setPosition(particle.vector("center") + polarDirection(particle, turns) * radius);
             }}));
}

} // namespace osgParticleLesson::modules
