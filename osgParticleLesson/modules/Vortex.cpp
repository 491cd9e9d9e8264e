#include "modules/Shapes.h"

namespace osgParticleLesson::modules {

ModuleType describeVortex() {
    return outlined(
        outlineDisc,
        {"Vortex",
         Stage::Update,
         "Drives particles round an axis, and pulls them towards it.",
         {centerProperty(), axisProperty(),
          number("swirl", 5.0, {-large, large, "m/s^2"},
                 "The peak acceleration round the axis: anticlockwise, seen from its tip."),
          number("pull", 0.0, {-large, large, "m/s^2"}, "The peak acceleration towards the axis."),
          leading(number("radius", 1.0, {1e-6, large, "m"}, "The distance from the axis at which it peaks."))},
         [](Recorder& particle) {
             const Vec3 axis = normalize(particle.vector("axis"));
             const Vec3 offset = fromCenter(particle);
             const Vec3 outwards = (offset - axis * dot(offset, axis)) * (1.0 / particle.number("radius"));
             accelerate(particle,
                        (cross(axis, outwards) * particle.number("swirl") - outwards * particle.number("pull")) *
                            (2.0 / (1.0 + dot(outwards, outwards))));
         }});
}

} // namespace osgParticleLesson::modules
