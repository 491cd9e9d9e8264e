#include "kernel/Kernel.h"

#include <set>

namespace osgParticleLesson {

std::vector<int> findReads(const Kernel& kernel, Op source) {
    std::set<int> numbers;
    for (const Instruction& instruction : kernel.code)
        if (instruction.op == source) numbers.insert(static_cast<int>(instruction.immediate));
    return {numbers.begin(), numbers.end()};
}

std::vector<bool> findVarying(const Kernel& kernel, bool inputsVary) {
    std::vector<bool> varying;
    for (const Instruction& instruction : kernel.code) {
        bool varies = instruction.op == Op::Attribute || instruction.op == Op::Fetch || instruction.op == Op::Sweep ||
                      (inputsVary && instruction.op == Op::Input);
        for (const int argument : instruction.arguments)
            varies = varies || (argument != Instruction::none && varying[argument]);
        varying.push_back(varies);
    }
    return varying;
}

} // namespace osgParticleLesson
