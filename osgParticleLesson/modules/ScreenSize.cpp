#include "kernel/FormulaRecording.h"
#include "modules/Describe.h"

namespace osgParticleLesson::modules {
namespace {

void fadeByScreenSize(Recorder& particle) {
    const Float pixels = pixelsOf(particle, particle.number("width"));
    const Float spread = 1.0 + particle.number("fade");
    const auto shareAbove = [&](Float limit) { return smoothStep(limit / spread, limit * spread, pixels); };
    const Float least = particle.number("least");
    const Float most = particle.number("most");
    Float& alpha = particle.attributes[attribute::Color + 3];
    alpha = alpha * select(least > 0.0, shareAbove(least), 1.0) * select(most > 0.0, 1.0 - shareAbove(most), 1.0);
    if (!particle.isForBounds) particle.size() = select(alpha > 0.0, particle.size(), 0.0);
}

} // namespace

ModuleType describeScreenSize() {
    constexpr Limits pixels{0.0, 1e6, "pixels"};
    ModuleType type("ScreenSize", Stage::Render,
                    "Draws the emitter only within a range of sizes on the screen. Lines of sight and shadows take "
                    "what is drawn from close by.",
                    {number("width", 1.0, distance, "The length that is measured, at each particle's place."),
                     number("least", 0.0, pixels, "The size below which it fades out; 0 means none."),
                     number("most", 0.0, pixels, "The size above which it fades out; 0 means none."),
                     number("fade", 0.25, {0.0, 100.0},
                            "A fade runs from its limit divided by 1 plus this, to its limit times that.")},
                    fadeByScreenSize);
    type.dependsOnView = true;
    return type;
}

} // namespace osgParticleLesson::modules
