#include "kernel/Rewriting.h"

#include "kernel/Builder.h"
#include "kernel/Layout.h"

namespace osgParticleLesson {
namespace {

/// The instruction that gives each output slot.
using Slots = std::map<int, int>;

/// Inlines the kernel into `builder`. A read of a column that is in `slots` is forwarded to the instruction there, as
/// is one of an input that is in `inputs`. The kernel's outputs are then added to `slots`. Returns the new index of
/// each instruction.
std::vector<int> replay(Builder& builder, const Kernel& kernel, std::size_t firstTable, Slots& slots,
                        const Slots& inputs = {}) {
    std::vector<int> numbers;
    for (Instruction instruction : kernel.code) {
        for (int& argument : instruction.arguments)
            if (argument != Instruction::none) argument = numbers[argument];
        if (instruction.op == Op::Fetch) instruction.immediate += static_cast<std::uint32_t>(firstTable);
        const Slots& given = instruction.op == Op::Input ? inputs : slots;
        const bool reads = instruction.op == Op::Attribute || instruction.op == Op::Input;
        const auto found = reads ? given.find(static_cast<int>(instruction.immediate)) : given.end();
        numbers.push_back(found != given.end() ? found->second : builder.add(instruction));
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

    /// Matches an age that gains 1, and a death at `scale` or at `scale` times a column. Returns the scale.
    std::optional<int> deathIn(int age, int dies, std::optional<int>& lifeColumn) const {
        const std::optional<Line> gain = lineIn(age, attribute::Age);
        if (!gain || gain->scale != Instruction::none || gain->offset == Instruction::none ||
            _code[gain->offset].op != Op::Constant || floatOf(_code[gain->offset].immediate) != 1.0F ||
            _code[dies].op != Op::LessEqual || _code[dies].arguments[1] != age)
            return std::nullopt;
        int limit = _code[dies].arguments[0];
        if (!_varies[limit]) return limit;
        const int scale = takeShared(limit, Op::Multiply);
        if (scale == Instruction::none || _code[limit].op != Op::Attribute || _code[limit].immediate <= attribute::Age)
            return std::nullopt;
        lifeColumn = _code[limit].immediate;
        return scale;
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

Kernel replaceInputs(const Kernel& kernel, int first, const std::function<std::vector<int>()>& record) {
    Builder builder;
    Slots inputs;
    for (const int instruction : record()) inputs[first++] = instruction;
    Slots slots;
    replay(builder, kernel, 0, slots, inputs);
    return finishWith(builder, slots, kernel.tables);
}

std::optional<LinearSplit> splitOffLinearMotion(const Kernel& kernel, int columns) {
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

    LinearSplit split;
    given.erase(given.begin(), given.lower_bound(attribute::Age));
    const int dies = columns + outcome::Dies;
    const std::optional<int> deathAge = given.size() == 2 && given.count(attribute::Age) + given.count(dies) == 2
                                            ? matcher.deathIn(given[attribute::Age], given[dies], split.lifeColumn)
                                            : std::nullopt;
    split.ages = deathAge.has_value();

    Builder builder;
    Slots slots;
    const std::vector<int> numbers = replay(builder, kernel, 0, slots);
    slots.erase(slots.begin(), split.ages ? slots.end() : slots.lower_bound(attribute::Age));
    int slot = -linearMotion::TermCount;
    const auto give = [&](int term, float neutral) {
        slots[slot++] =
            term == Instruction::none ? builder.add({Op::Constant, Type::Float, bitsOf(neutral)}) : numbers[term];
    };
    for (const Line& line : lines) {
        give(line.scale, 1.0F);
        give(line.offset, -0.0F); // Adding -0 changes no number, whereas adding +0 changes -0.
    }
    give(deathAge.value_or(Instruction::none), 0.0F);
    split.rest = finishWith(builder, slots, kernel.tables);
    return split;
}

} // namespace osgParticleLesson
