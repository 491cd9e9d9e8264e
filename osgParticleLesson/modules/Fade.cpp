#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeFade() {
    return {"Fade",
            Stage::Render,
            "Changes the colour at a steady rate, keeping each channel between 0 and 1.",
            {vector("color", {}, {-large, large, "1/s"}, "The change in red, green and blue."),
             number("alpha", -1.0, {-large, large, "1/s"}, "The change in alpha."),
             number("from", large, duration, "The time left to live when the fade starts."),
             number("until", 0.0, duration, "The time left to live when the fade ends.")},
            [](Recorder& particle) {
                const auto ageAt = [&](const char* left) { return max(particle.life() - particle.number(left), 0.0); };
                const Float seconds = max(min(particle.age, ageAt("until")) - ageAt("from"), 0.0);
                const auto faded = [&](Float channel, Float rate) { return clamp(channel + rate * seconds, 0.0, 1.0); };
                const Rgba own = particle.particleColor();
                const Vec3 rates = particle.vector("color");
                particle.setParticleColor({faded(own.r, rates.x), faded(own.g, rates.y), faded(own.b, rates.z),
                                           faded(own.a, particle.number("alpha"))});
            }};
}

} // namespace osgParticleLesson::modules
