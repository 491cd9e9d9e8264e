#include "modules/Describe.h"

namespace osgParticleLesson::modules {
namespace {

/// Gives a number from 0 to 1 that passes smoothly through a new random value every `period` seconds.
ComputedInput drift(double period) {
    return [period](double time, std::uint32_t seed) {
        const double whole = std::floor(time / period);
        const double share = time / period - whole;
        const auto valueAt = [&](double knot) {
            return fractionOf(hashMix(seed + hashMix(static_cast<std::uint32_t>(static_cast<std::int64_t>(knot)))));
        };
        return valueAt(whole) + (valueAt(whole + 1.0) - valueAt(whole)) * share * share * (3.0 - 2.0 * share);
    };
}

} // namespace

ModuleType describeWind() {
    ModuleType type{"Wind",
                    Stage::Update,
                    "Adds a wind, which acts through Drag. A node's emitters share their gusts.",
                    {vector("velocity", {}, velocity, "The steady wind."),
                     number("gusts", 1.0, {0.0, large, "m/s"}, "The strongest horizontal gust on top of 'velocity'."),
                     fixed(number("period", 2.0, {0.01, large, "s"},
                                  "About how long a gust keeps its strength. Its direction changes more slowly.")),
                     axesProperty()},
                    [](Recorder& particle) {
                        const double period = particle.value("period").toNumber();
                        const Float strength = particle.computed(drift(period)) * particle.number("gusts");
                        const Float turn = particle.computed(drift(5.0 * period)) * 2.0;
                        particle.motion.wind =
                            particle.motion.wind +
                            chosenAxes(particle)(particle.vector("velocity") +
                                                 Vec3{strength * cosTurns(turn), strength * sinTurns(turn), 0.0});
                    }};
    type.findWarning = warnOfDrag;
    return outlined([](Outliner& pen) { pen.addArrow("velocity"); }, type);
}

} // namespace osgParticleLesson::modules
