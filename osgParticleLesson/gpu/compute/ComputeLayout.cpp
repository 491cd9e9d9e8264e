#include "gpu/compute/ComputeLayout.h"

#include "gl/Compute.h"

#include <utility>

namespace osgParticleLesson {

std::size_t commandsFor(const CompiledEmitter& emitter, std::size_t particles) {
    return particles * drawShapeOf(emitter.look).first / gl::mostQuadsPerDraw + 1;
}

ComputeLayout::ComputeLayout(const CompiledEffect& compiled, std::size_t copyCount) : copies(copyCount) {
    constexpr std::size_t leastSpare = 65536;
    const ComputePlan& plan = compiled.derived<ComputePlan>();
    const auto take = [](std::size_t& end, std::size_t count) { return std::exchange(end, end + count); };
    texels = plan.tables.size() / 4;
    words = plan.collides ? std::size_t{ComputePlan::mostHits} * ComputePlan::hitWords : 0;
    std::size_t sorted = 0;
    std::size_t sortCommandCount = 0;
    for (std::size_t index = 0; index < compiled.emitters.size(); ++index) {
        const CompiledEmitter& source = compiled.emitters[index];
        Emitter& emitter = emitters.emplace_back();
        emitter.capacity = source.capacity * copies;
        emitter.slots = emitter.capacity + std::min(emitter.capacity, std::max(emitter.capacity / 8, leastSpare)) + 1;
        for (std::size_t& half : emitter.halves)
            half = take(texels, emitter.slots * compiled.derived<GpuPlan>().emitters[index].texels);
        for (std::size_t& queue : emitter.queues)
            queue = take(texels, source.isFed ? emitter.capacity * plan.childTexels : 0);
        emitter.tileTable = take(words, 2 * (emitter.slots / tileSize + 2));
        emitter.commandCount = commandsFor(source, emitter.slots);
        emitter.commands = take(words, 5 * emitter.commandCount);
        sorted += plan.sorts && source.config->get("sorted").toFlag() ? emitter.slots : 0;
        sortCommandCount += emitter.commandCount;
    }
    for (std::size_t& half : sortHalves) half = take(texels, sorted);
    sortCounts = take(words, sorted > 0 ? sorted / 7 + 6 * std::size_t{tileSize} : 0);
    sortCommands = take(words, 5 * sortCommandCount);
}

} // namespace osgParticleLesson
