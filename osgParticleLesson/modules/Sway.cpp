#include "modules/Describe.h"

#include <cmath>

namespace osgParticleLesson::modules {

namespace {

/// Gives the phase of the current swing, from 0 to 1. Random swing lengths repeat after 32, so that a seek to any time
/// takes constant time.
ComputedInput swing(double frequency, double spread) {
    return [=](double time, std::uint32_t seed) {
        constexpr std::uint32_t pattern = 32;
        if (spread == 0.0) return time * frequency - std::floor(time * frequency);
        const auto lengthOf = [&](std::uint32_t cycle) {
            return 1.0 / (frequency + spread * (hashMix(seed + cycle) + 1.0) / 4294967296.0);
        };
        double period = 0.0;
        for (std::uint32_t cycle = 0; cycle < pattern; ++cycle) period += lengthOf(cycle);
        double left = std::fmod(std::max(time, 0.0), period);
        std::uint32_t cycle = 0;
        for (; cycle + 1 < pattern && left >= lengthOf(cycle); ++cycle) left -= lengthOf(cycle);
        return std::min(left / lengthOf(cycle), 1.0);
    };
}

} // namespace

ModuleType describeSway() {
    return outlined([](Outliner& pen) { pen.addArrow("acceleration"); },
                    {"Sway",
                     Stage::Update,
                     "Accelerates particles to and fro, as a sine of time.",
                     {vector("acceleration", {1, 0, 0}, {-large, large, "m/s^2"}, "The peak, along X, Y and Z."),
                      fixed(number("frequency", 1.0, {0.0, 1000.0, "1/s"}, "The full swings per second.")),
                      fixed(number("frequencySpread", 0.0, {0.0, 1000.0, "1/s"},
                                   "The most added at random to each swing's frequency.")),
                      number("phase", 0.0, {-1e6, 1e6, "degrees"},
                             "The starting phase. With a random range, each particle flutters by itself."),
                      axesProperty()},
                     [](Recorder& particle) {
                         const Float turn = particle.computed(swing(particle.value("frequency").toNumber(),
                                                                    particle.value("frequencySpread").toNumber()));
                         particle.motion.acceleration =
                             particle.motion.acceleration +
                             chosenAxes(particle)(particle.vector("acceleration")) *
                                 sinTurns(turn + particle.number("phase") * (1.0 / degreesPerTurn));
                     }});
}

} // namespace osgParticleLesson::modules
