#include "kernel/Rewriting.h"

#include "kernel/Builder.h"
#include "kernel/Layout.h"

namespace osgParticleLesson {
namespace {

/// The instruction that gives each output slot.
using Slots = std::map<int, int>;

/// Inlines the kernel into `builder`. A read of a column that is in `slots` is forwarded to the instruction there, and
/// the kernel's outputs are then added to `slots`. Returns the new index of each instruction.
std::vector<int> replay(Builder& builder, const Kernel& kernel, std::size_t firstTable, Slots& slots) {
    std::vector<int> numbers;
    for (Instruction instruction : kernel.code) {
        for (int& argument : instruction.arguments)
            if (argument != Instruction::none) argument = numbers[argument];
        if (instruction.op == Op::Fetch) instruction.immediate += static_cast<std::uint32_t>(firstTable);
        const auto written =
            instruction.op == Op::Attribute ? slots.find(static_cast<int>(instruction.immediate)) : slots.end();
        numbers.push_back(written != slots.end() ? written->second : builder.add(instruction));
    }
    for (const Kernel::Output& output : kernel.outputs) slots[output.slot] = numbers[output.instruction];
    return numbers;
}

Kernel finishWith(const Builder& builder, const Slots& slots, std::vector<Table> tables) {
    std::vector<Kernel::Output> outputs;
    for (const auto& [slot, instruction] : slots) outputs.push_back({slot, instruction});
    Kernel kernel = builder.finish(std::move(outputs));
    kernel.tables = std::move(tables);
    return kernel;
}

/// Matches the instruction patterns of a linearMotion after constant folding.
class LinearMotionMatcher {
public:
    /// A column times a shared scale, plus a shared offset. Either may be missing.
    struct Line {
        int scale = Instruction::none;
        int offset = Instruction::none;
    };

    explicit LinearMotionMatcher(const Kernel& kernel) : _code(kernel.code), _varies(findVarying(kernel)) {}

    std::optional<Line> lineIn(int index, int column) const {
        Line line;
        line.offset = takeShared(index, Op::Add);
        line.scale = takeShared(index, Op::Multiply);
        return reads(index, column) ? std::optional(line) : std::nullopt;
    }

    /// Matches `position + (velocity * scale + offset)` on one axis, and returns the scale and offset.
    std::optional<Line> travelIn(int index, int axis) const {
        const Instruction& sum = _code[index];
        for (int side = 0; side < 2 && sum.op == Op::Add; ++side)
            if (reads(sum.arguments[side], attribute::Position + axis))
                return lineIn(sum.arguments[1 - side], attribute::Velocity + axis);
        return std::nullopt;
    }

private:
    bool reads(int index, int column) const {
        return _code[index].op == Op::Attribute && static_cast<int>(_code[index].immediate) == column;
    }

    /// If instruction `index` is `op` with an argument that all particles share, returns that argument and moves
    /// `index` to the other one. Otherwise returns Instruction::none.
    int takeShared(int& index, Op op) const {
        const Instruction& instruction = _code[index];
        for (int side = 0; side < 2 && instruction.op == op; ++side) {
            if (_varies[instruction.arguments[side]]) continue;
            index = instruction.arguments[1 - side];
            return instruction.arguments[side];
        }
        return Instruction::none;
    }

    const std::vector<Instruction>& _code;
    std::vector<bool> _varies;
};

} // namespace

Kernel chain(const Kernel& first, const Kernel& second) {
    Builder builder;
    Slots slots;
    replay(builder, first, 0, slots);
    replay(builder, second, first.tables.size(), slots);
    std::vector<Table> tables = first.tables;
    tables.insert(tables.end(), second.tables.begin(), second.tables.end());
    return finishWith(builder, slots, std::move(tables));
}

std::optional<Kernel> splitOffLinearMotion(const Kernel& kernel) {
    using Line = LinearMotionMatcher::Line;
    Slots given;
    for (const Kernel::Output& output : kernel.outputs) given[output.slot] = output.instruction;
    const LinearMotionMatcher matcher(kernel);
    std::vector<Line> lines;
    for (int axis = 0; axis < 3; ++axis) {
        const auto position = given.find(attribute::Position + axis);
        const auto velocity = given.find(attribute::Velocity + axis);
        const std::optional<Line> travel =
            position == given.end() ? std::nullopt : matcher.travelIn(position->second, axis);
        const std::optional<Line> change =
            velocity == given.end() ? Line() : matcher.lineIn(velocity->second, velocity->first);
        if (!travel || !change) return std::nullopt;
        lines.insert(lines.end(), {*travel, *change});
    }

    Builder builder;
    Slots slots;
    const std::vector<int> numbers = replay(builder, kernel, 0, slots);
    slots.erase(slots.begin(), slots.lower_bound(attribute::Age));
    int slot = -linearMotion::TermCount;
    const auto give = [&](int term, float neutral) {
        slots[slot++] =
            term == Instruction::none ? builder.add({Op::Constant, Type::Float, bitsOf(neutral)}) : numbers[term];
    };
    for (const Line& line : lines) {
        give(line.scale, 1.0F);
        give(line.offset, -0.0F); // Adding -0 changes no number, whereas adding +0 changes -0.
    }
    return finishWith(builder, slots, kernel.tables);
}

} // namespace osgParticleLesson
