#include "cpu/Machine.h"

#include "cpu/PageStore.h"

namespace osgParticleLesson {

Machine::Machine(const Code& code, const Inputs& inputs) : _code(code) {
    constexpr std::size_t extraSize = std::size_t{drawn::Count} * largestPage;
    thread_local AlignedFloats memory;
    const std::size_t needed = extraSize + code.sharedSize + code.scratchSize;
    if (memory.size() < needed) memory = AlignedFloats(needed);

    _banks[Code::Extra] = memory.data();
    _banks[Code::Shared] = memory.data() + extraSize;
    _banks[Code::Scratch] = _banks[Code::Shared] + code.sharedSize;
    // Unused operands point at the first constant, so that bank is never null.
    _banks[Code::Constants] = code.constants.empty() ? memory.data() : const_cast<float*>(code.constants.data());
    if (!code.sharedSteps.empty()) lanes::execute(code.sharedSteps, _banks, inputs.words(), 1);
}

void Machine::run(const float* source, float* target, std::uint32_t count, const lanes::Upcoming& upcoming) {
    _banks[Code::Source] = const_cast<float*>(source);
    _banks[Code::Target] = target;
    lanes::execute(_code.steps, _banks, nullptr, count, upcoming);
}

} // namespace osgParticleLesson
