#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeSpin() {
    ModuleType type{"Spin",
                    Stage::Render,
                    "Turns billboards in their own plane, and meshes round their axis.",
                    {number("angle", 0.0, {-1e6, 1e6, "degrees"}, "Anticlockwise."),
                     number("speed", 0.0, {-1e6, 1e6, "degrees/s"}, "Times the age, it adds to the angle.")},
                    [](Recorder& particle) {
                        particle.drawing.turn = particle.drawing.turn +
                                                (particle.number("angle") + particle.number("speed") * particle.age) *
                                                    (1.0 / degreesPerTurn);
                    }};
    type.doubt = [](const Module&, const EmitterConfig& emitter) { return doubtStrip(emitter, "angle"); };
    return type;
}

} // namespace osgParticleLesson::modules
