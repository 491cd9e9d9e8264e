#include "modules/Describe.h"

#include <cmath>

namespace osgParticleLesson::modules {
namespace {

constexpr int wavesPerOctave = 6;

/// A fixed pseudo-random number from -1 to 1 for that wave and draw.
double scatter(int wave, std::uint32_t draw) {
    return hashMix(hashMix(static_cast<std::uint32_t>(wave) + 1) + draw) / 2147483648.0 - 1.0;
}

/// Curl noise from a sum of plane waves. Each wave is transverse, so the field is divergence-free.
/// The waves are planned for the largest size that parameters allow, and then shortened.
void recordTurbulence(Recorder& particle) {
    const double size =
        HostNumber(*particle.emitter.config.getModules()[particle.moduleIndex()], "size", particle.emitter.parameters)
            .range()
            .high;
    const Float tightening = size / particle.number("size");
    const double frequency = particle.value("frequency").toNumber();
    const int octaves = static_cast<int>(particle.value("octaves").toNumber());

    // The field's period is a power of two, so an anchor's remainder is exact, and the field keeps its precision far
    // from the origin, as on a globe.
    double repeat = anchorCell;
    while (repeat < 32.0 * size) repeat *= 2.0;
    const Vec3 anchor = particle.vectorAt(attribute::Anchor);
    const auto remainder = [&](Float metres) { return cancel(metres, floor(metres * (1.0 / repeat)) * repeat); };
    const Vec3 point =
        particle.position() +
        (particle.emitter.world ? Vec3{remainder(anchor.x), remainder(anchor.y), remainder(anchor.z)} : Vec3());

    Vec3 sum;
    double power = 0.0;
    for (int wave = 0; wave < octaves * wavesPerOctave; ++wave) {
        const double fineness = 1U << static_cast<unsigned int>(wave / wavesPerOctave);
        osg::Vec3d direction(scatter(wave, 0), scatter(wave, 1), scatter(wave, 2));
        direction[wave % 3] += wave % 2 == 0 ? 1.2 : -1.2;
        direction *= fineness * (0.5 + 0.15 * scatter(wave, 3)) / (size * direction.length());
        for (double& turns : direction._v) turns = std::round(turns * repeat) / repeat;
        osg::Vec3d across;
        across[(wave + 1 + wave / 3 % 2) % 3] = 1.0;
        across = direction ^ across;
        across /= across.length() * std::sqrt(fineness);
        power += across.length2() / 2.0;

        const double rate = frequency * fineness * (0.7 + 0.3 * scatter(wave, 4));
        const Float phase = particle.computed([rate](double time, std::uint32_t seed) {
            const double turns = time * rate + fractionOf(seed);
            return turns - std::floor(turns);
        });
        const auto turnsAlong = [&](int axis) {
            return floor(direction[axis] * repeat * tightening + 0.5) * (1.0 / repeat);
        };
        sum = sum + Vec3{across.x(), across.y(), across.z()} *
                        sinTurns(dot(point, {turnsAlong(0), turnsAlong(1), turnsAlong(2)}) + phase);
    }
    Vec3& stirred = particle.chosen("stirs", "air") ? particle.motion.wind : particle.motion.acceleration;
    stirred = stirred + sum * (particle.number("strength") * (1.0 / std::sqrt(power)));
}

} // namespace

ModuleType describeTurbulence() {
    ModuleType type("Turbulence", Stage::Update,
                    "Stirs particles with curl noise. A node's emitters with equal settings share their eddies.",
                    {number("strength", 1.0, {0.0, large},
                            "The root mean square: in m/s^2 with 'stirs particles', or m/s with 'stirs air'."),
                     byParameters(leading(number("size", 1.0, {0.001, 1e5, "m"}, "The width of the largest eddies."))),
                     fixed(number("frequency", 0.3, {0.0, 1000.0, "1/s"}, "How fast the largest eddies change.")),
                     rare(integer("octaves", 2, {1.0, 4.0}, "The number of sizes of eddy, each half the last.")),
                     choice("stirs", {"particles", "air"},
                            "Whether it accelerates particles, or is a wind that acts through Drag.")},
                    recordTurbulence);
    type.findWarning = [](const Module& module, const EmitterConfig& emitter) {
        return module.get("stirs").text == "air" ? warnOfDrag(module, emitter) : "";
    };
    return type;
}

} // namespace osgParticleLesson::modules
