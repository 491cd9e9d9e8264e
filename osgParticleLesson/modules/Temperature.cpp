#include "modules/Describe.h"

namespace osgParticleLesson::modules {

ModuleType describeTemperature() {
    return setting(
        Quantity::Temperature,
        {"Temperature",
         Stage::Render,
         "How particles look to a thermal sensor.",
         {number("kelvin", 290.0, {0.0, 1e5, "K"},
                 "Their temperature, usually as a curve over life. 0 stands for that of the air."),
          number(
              "absorption", 1.0, {0.0, 100.0},
              "Multiplies their opacity for the sensor. It is about 1 for flame and dust, and 0.15 for fine smoke.")},
         [](Recorder& particle) {
             particle.drawing.temperature = particle.number("kelvin");
             particle.drawing.absorption = particle.number("absorption");
         }});
}

} // namespace osgParticleLesson::modules
