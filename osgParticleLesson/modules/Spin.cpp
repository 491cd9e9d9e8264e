#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeSpin() {
    ModuleType type{
        "Spin",
        Stage::Render,
        "Turns billboards in their own plane, and meshes round their axis.",
        {leading(number("angle", 0.0, {-1e6, 1e6, "degrees"}, "The turn, anticlockwise.")),
         leading(number("speed", 0.0, {-1e6, 1e6, "degrees/s"}, "This times the age is added to 'angle'."))},
        [](Recorder& particle) {
            particle.drawing.turn =
                particle.drawing.turn +
                (particle.number("angle") + particle.number("speed") * particle.age) * (1.0 / degreesPerTurn);
        }};
    type.findWarning = [](const Module&, const EmitterConfig& emitter) {
        const Module* const primitive = primitiveOf(emitter);
        return primitive && primitive->getType() == "Glare" ? "" : warnOfStrip(emitter, "angle");
    };
    return type;
}

} // namespace osgParticleLesson::modules
