#include "kernel/Weather.h"
#include "modules/Describe.h"

namespace osgParticleLesson::modules {
namespace {

constexpr double standardGravity = 9.81;

class PrecipitationBirthSource : public BirthSource {
public:
    PrecipitationBirthSource(const Module& module, const std::vector<Parameter>& parameters)
        : _precipitation(module, parameters), _perSecond(module, "perSecond", parameters) {}

    double total(double time, const ParameterValues& values, std::uint32_t /*seed*/) const override {
        return mostWithin(std::max(time, 0.0), values);
    }

    double mostWithin(double span, const ParameterValues& values) const override {
        constexpr double mostGain = 3.0;
        const double gain = _precipitation.extinctionAt(_precipitation.rateFor(values)) /
                            _precipitation.extinctionAt(_precipitation.isSnow() ? 1.0 : 4.0);
        return gain > 0.0 ? span * _perSecond.at(values) * std::min(gain, mostGain) : 0.0;
    }

    bool isContinuous() const override { return true; }

private:
    Precipitation _precipitation;
    HostNumber _perSecond;
};

Float raisedTo(Float base, double exponent) { return exp(log(base) * exponent); }

/// Particles are drawn by their share of the water, so an exponential spectrum gives a gamma distribution of shape 4.
/// This is the Wilson-Hilferty approximation of it, with a scale of 1.
Float drawGamma(Recorder& particle) {
    Float sum = -1.5;
    for (int draw = 0; draw < 3; ++draw) sum = sum + particle.random();
    const Float root = 35.0 / 36.0 + sum * (2.0 / 6.0);
    return 4.0 * root * root * root;
}

/// docs/weather.md cites these relations. Diameters are in millimetres, of the melted particle.
void startFall(Recorder& particle) {
    const bool isSnow = particle.chosen("kind", "snow");
    const Float rate = max(particle.number("rate") * particle.number("intensity"), 1e-4);
    const Float drawn = drawGamma(particle) * (isSnow ? raisedTo(rate, 0.48) / 2.55 : raisedTo(rate, 0.21) / 4.1);
    const Float diameter = clamp(drawn, 0.2, 6.0);
    const Float speed = isSnow ? 2.07 * raisedTo(diameter * 0.1, 0.31) : 9.65 - 10.3 * exp(diameter * -0.6);
    particle.size() = (isSnow ? diameter * sqrt(diameter / 0.17) : diameter) * 1e-3;
    particle.moduleAttribute("drag", 0.0F) = standardGravity / speed;
    particle.setVelocity(particle.uprightAxes()(Recorder::inputVector(input::Wind) - Vec3{0.0, 0.0, speed}));
}

void keepFalling(Recorder& particle) {
    Recorder::Motion& motion = particle.motion;
    motion.acceleration = motion.acceleration - particle.uprightAxes().z * standardGravity;
    motion.drag = motion.drag + particle.moduleAttribute("drag", 0.0F);
    motion.hostWind = 1.0;
}

} // namespace

ModuleType describePrecipitation() {
    ModuleType type = describeBirthSource<PrecipitationBirthSource>(
        "Precipitation",
        "Emits raindrops or snowflakes with real sizes and terminal speeds. Use it with Wrap. An effect's first one "
        "also dims the distance and lines of sight, and gives all its weather a ceiling.",
        {choice("kind", {"rain", "snow"}, "What falls."),
         byParameters(number("rate", 4.0, {0.0, 1e4, "mm/h"}, "The depth of water, melted if it is snow.")),
         byParameters(number("intensity", 1.0, {0.0, 1e4}, "Multiplies the rate.")),
         byParameters(
             number("perSecond", 1000.0, {0.0, large, "1/s"},
                    "The births in rain of 4 mm/h, or snow of 1 mm/h. They follow the extinction, up to threefold.")),
         byParameters(number("ceiling", 4000.0, distance, "The height above the sea over which none falls.")),
         fixed(vector("haze", {0.56, 0.6, 0.65}, {0.0, 1000.0},
                      "The colour of the distance in white light, unless the host has fog."))});
    type.recordBirth = startFall;
    type.recordForces = keepFalling;
    type.recordRender = [](Recorder& particle) { particle.motion.hostWind = 1.0; };
    type.configure = [](const Module& module, EmitterContext& emitter) {
        if (!emitter.precipitation) emitter.precipitation = &module;
    };
    return fixing(Quantity::None, type);
}

} // namespace osgParticleLesson::modules
