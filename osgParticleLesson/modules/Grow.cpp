#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeGrow() {
    return {"Grow",
            Stage::Render,
            "Changes the size at a steady rate, but not below 0.",
            {number("width", 1.0, velocity, "The change in width."),
             number("height", 1.0, velocity, "The change in height.")},
            [](Recorder& particle) {
                const Float width = max(particle.size() + particle.number("width") * particle.age, 0.0);
                const bool staysSquare =
                    known(particle.drawing.aspect) == 1.0F && particle.value("width") == particle.value("height");
                const Float height =
                    max(particle.size() * particle.drawing.aspect + particle.number("height") * particle.age, 0.0);
                particle.size() = width;
                if (staysSquare) return;

                // In interval analysis, the width's range times the aspect's would far exceed the true height.
                if (particle.isForBounds) particle.size() = max(width, height);
                particle.drawing.aspect = particle.isForBounds ? Float(1.0) : height / max(width, 1e-6);
            }};
}

} // namespace osgParticleLesson::modules
