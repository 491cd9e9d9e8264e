#include "modules/Describe.h"

namespace osgParticleLesson::modules {
namespace {

/// Wien's law for each of sRGB's primaries, fitted to a black body from 1,000 to 6,500 K. Red is 1 at `exposure`.
/// The result is encoded as sRGB, like all colours, so a linear frame buffer gets the true ratios back.
Rgba blackBody(Float kelvin, Float exposure) {
    constexpr double gamma = 2.4;
    const Float coldness = 1.0 / max(kelvin, 300.0);
    const Float red = exp(min((1.0 / exposure - coldness) * (23200.0 / gamma), 2.0));
    const Float green = red * exp(coldness * (-3850.0 / gamma)) * std::pow(1.72, 1.0 / gamma);
    const Float blue = red * exp(coldness * (-10000.0 / gamma)) * std::pow(4.5, 1.0 / gamma) *
                       clamp((kelvin - 1000.0) * (1.0 / 1600.0), 0.0, 1.0);
    const auto encoded = [](Float root) { return max(root * 1.055 - 0.055, 0.0); };
    return {encoded(red), encoded(green), encoded(blue), 1.0};
}

} // namespace

ModuleType describeTemperature() {
    return setting(
        Quantity::Temperature,
        {"Temperature",
         Stage::Render,
         "Gives a temperature, which a thermal sensor sees and which can colour flames.",
         {number("kelvin", 290.0, {0.0, 1e5, "K"}, "Usually a curve over life; 0 means the air's."),
          number("absorption", 1.0, {0.0, 100.0},
                 "Multiplies the opacity for a thermal sensor: about 1 for flame and dust, and 0.15 for fine smoke."),
          flag("glows", false, "Whether a black body's colour multiplies the particle's."),
          onlyIf(
              [](const Configurable& module) { return module.get("glows").toFlag(); },
              number(
                  "exposure", 1500.0, {500.0, 1e5, "K"},
                  "With 'glows true', the temperature at which red is 1. Hotter ones are up to 120 times brighter."))},
         [](Recorder& particle) {
             particle.drawing.temperature = particle.number("kelvin");
             particle.drawing.absorption = particle.number("absorption");
             if (particle.value("glows").toFlag())
                 tint(particle, blackBody(particle.drawing.temperature, particle.number("exposure")));
         }});
}

} // namespace osgParticleLesson::modules
