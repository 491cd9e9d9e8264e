#include "kernel/Ranges.h"

namespace osgParticleLesson {
namespace {

Interval rangeOf(const Instruction& instruction, const Interval& a, const Interval& b, const Interval& c) {
    constexpr double belowOne = 1.0 - 1.0 / (1 << 24);
    switch (instruction.op) {
    case Op::Constant: return floatOf(instruction.immediate);
    case Op::Add: return a + b;
    case Op::Subtract: return a - b;
    case Op::Multiply: return instruction.arguments[0] == instruction.arguments[1] ? absolute(a) * absolute(a) : a * b;
    case Op::Divide: return a / b;
    case Op::Min: return {std::min(a.low, b.low), std::min(a.high, b.high)};
    case Op::Max: return {std::max(a.low, b.low), std::max(a.high, b.high)};
    case Op::Abs: return absolute(a);
    case Op::Sqrt: return {std::sqrt(std::max(a.low, 0.0)), std::sqrt(std::max(a.high, 0.0))};
    case Op::Floor: return {std::floor(a.low), std::floor(a.high)};
    case Op::Sine: return {-1.0, 1.0};
    case Op::Exp: return {std::exp(a.low), std::exp(a.high)};
    case Op::Log: return {std::log(std::max(a.low, 0.0)), std::log(std::max(a.high, 0.0))};
    case Op::Select: return hull(b, c);
    case Op::Unit: return {0.0, belowOne};
    default: return Interval::everything();
    }
}

} // namespace

void findOutputRanges(const Kernel& kernel, const std::vector<Interval>& inputs, const std::vector<Interval>& columns,
                      std::vector<Interval>& slots) {
    thread_local std::vector<Interval> ranges;
    ranges.clear();
    for (const Instruction& instruction : kernel.code) {
        const auto argument = [&](std::size_t which) {
            const int index = instruction.arguments.at(which);
            return index == Instruction::none ? Interval() : ranges[index];
        };
        Interval range;
        if (instruction.op == Op::Input) range = inputs[instruction.immediate];
        else if (instruction.op == Op::Attribute) range = columns[instruction.immediate];
        else range = rangeOf(instruction, argument(0), argument(1), argument(2));
        ranges.push_back(range.low <= range.high ? range : Interval::everything());
    }
    for (const Kernel::Output& output : kernel.outputs)
        if (output.slot < static_cast<int>(slots.size())) slots[output.slot] = ranges[output.instruction];
}

} // namespace osgParticleLesson
