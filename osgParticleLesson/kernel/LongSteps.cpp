#include "kernel/LongSteps.h"

#include <cmath>

namespace osgParticleLesson {

ComputedInput makeLagInput(int multiple, double step, std::uint32_t emitter) {
    return [=](double time, std::uint32_t seed) {
        // `time` is up to half a step after input::Time, which is -1 step at the earliest.
        const auto steps = static_cast<std::uint64_t>(time / step + 1.25);
        return static_cast<double>((steps + hashMix(hashMix(seed) + emitter)) % multiple) / multiple;
    };
}

Float recordLag(const EmitterContext& context) {
    const double multiple = context.stepMultiple;
    return clamp(floor(Float(load(Op::Input, context.lagInput)) * multiple + 0.5), 0.0, multiple - 1.0);
}

} // namespace osgParticleLesson
