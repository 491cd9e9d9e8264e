#include "render/ArrayPlanes.h"

namespace osgParticleLesson {

void writeArrayPlanes(const Particles& particles, const std::vector<int>& columns, const lanes::Tag& tag,
                      float* target) {
    constexpr std::size_t particlesPerTask = 16384;
    forBlockRanges(particles, particlesPerTask, [&](Span<const Block> blocks, std::size_t first) {
        lanes::interleaveBlocks(blocks, columns, tag, target + 4 * first, particles.count);
    });
}

CenterCode::CenterCode(const CompiledEffect& compiled) {
    for (const CompiledEmitter& emitter : compiled.emitters) {
        Kernel kernel = emitter.inView;
        kernel.outputs.resize(3);
        emitters.emplace_back(kernel);
    }
}

} // namespace osgParticleLesson
