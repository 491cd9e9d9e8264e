#include "gpu/Replica.h"

#include "gpu/GpuBackend.h"
#include "gpu/Plan.h"

namespace osgParticleLesson {

StepLog::Steps Replica::takeSteps(const std::shared_ptr<const CompiledEffect>& compiled, const Frame& frame) {
    const auto& shown = GpuFrame::of(frame);
    std::optional<StepLog::Steps> steps = shown.log->read(_position, shown.end);
    if (!steps) steps = GpuBackend::stepsOfSeek(compiled, frame);
    _position = shown.end - steps->size();
    return std::move(*steps);
}

void Replica::keepLiving(const std::vector<float>& slots, std::size_t texels, int columns, std::vector<float>& living) {
    for (std::size_t first = 0; first < slots.size(); first += 4 * texels)
        if (const float* const slot = &slots[first];
            slot[attribute::Age] >= 0.0F && slot[attribute::Age] != record::empty)
            living.insert(living.end(), slot, slot + columns);
}

} // namespace osgParticleLesson
