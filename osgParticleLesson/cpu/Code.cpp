#include "cpu/Code.h"

#include "cpu/StepOrder.h"

#include <algorithm>
#include <atomic>
#include <utility>

namespace osgParticleLesson {
namespace {

constexpr int none = Instruction::none;

/// Whether an input is likely to be the same in the next step, and for the next node of the effect.
bool isSteadyInput(std::uint32_t number) {
    return number >= input::UprightInWorld && number < input::FirstParameter &&
           !(number >= input::Velocity && number < input::Wind);
}

/// Chooses the loops and the storage for one kernel.
class Lowering {
public:
    Lowering(const Kernel& kernel, Code& code, std::uint32_t stride, int targetSlots)
        : _code(code), _tables(kernel.tables), _stride(stride), _targetSlots(targetSlots) {
        OrderedKernel ordered(kernel);
        for (const Operation& operation : ordered.operations) _items.push_back({operation});
        _outputs = std::move(ordered.outputs);
        for (const Kernel::Output& output : _outputs)
            if (output.slot >= 0) _items[output.instruction].slot = output.slot;
    }

    void run() {
        findLastUses();
        for (int index = 0; index < static_cast<int>(_items.size()); ++index) lower(index);
        for (const Kernel::Output& output : _outputs) {
            const Code::Operand from = _items[output.instruction].place;
            if (output.slot < 0) {
                _code.linearMotion->terms.at(output.slot + linearMotion::TermCount) = from;
                continue;
            }
            const Code::Operand to = placeOfSlot(output.slot);
            if (from.bank != to.bank || from.offset != to.offset)
                append(_code.steps, {Op::Attribute, false, to, {from}});
        }
    }

private:
    struct Item : Operation {
        bool isSteady = true;
        int lastUse = none;
        int slot = none;
        Code::Operand place{};
        std::size_t call = 0; ///< For a sweep, its index in Code::calls.
    };

    static void append(std::vector<Code::Step>& steps, const Code::Step& step) {
        if (!steps.empty()) steps.back().isLastOfRun = steps.back().variant != step.variant;
        steps.push_back(step);
    }

    void findLastUses() {
        for (int index = 0; index < static_cast<int>(_items.size()); ++index)
            for (const int argument : _items[index].instruction.arguments)
                if (argument != none) _items[argument].lastUse = index;
    }

    Code::Operand placeOfSlot(int slot) const {
        if (slot < _targetSlots) return {slot * _stride, Code::Target};
        return {(slot - _targetSlots) * arrayStride, Code::Extra};
    }

    bool isReadAfter(int column, int moment) const {
        for (int index = 0; index < static_cast<int>(_items.size()); ++index) {
            const Item& item = _items[index];
            if (item.instruction.op == Op::Attribute && static_cast<int>(item.instruction.immediate) == column)
                return column < _targetSlots && std::max(index, item.lastUse) > moment;
        }
        return false;
    }

    Code::Operand takeScratch() {
        if (_freeScratch.empty())
            return {std::exchange(_code.scratchSize, _code.scratchSize + arrayStride), Code::Scratch};
        const Code::Operand place = _freeScratch.back();
        _freeScratch.pop_back();
        return place;
    }

    /// Lowers a fetch or a sweep. Its operands' scratch arrays are never reused, so they cannot overlap its results.
    void lowerCall(Item& item) {
        const Instruction& instruction = item.instruction;
        const bool fetches = instruction.op == Op::Fetch;
        Code::Call call{std::exchange(_code.steps, {}),
                        fetches ? _tables[instruction.immediate] : nullptr,
                        instruction.immediate,
                        {},
                        {}};
        for (std::size_t which = 0; which < (fetches ? 1 : call.operands.size()); ++which)
            call.operands[which] = _items[instruction.arguments[which]].place;
        for (std::size_t which = 0; which < (fetches ? 1 : call.results.size()); ++which)
            call.results[which] = takeScratch();
        item.place = call.results[0];
        item.call = _code.calls.size();
        _code.calls.push_back(std::move(call));
    }

    void lower(int index) {
        Item& item = _items[index];
        const Instruction& instruction = item.instruction;
        if (instruction.op == Op::Constant) {
            item.place = {static_cast<std::uint32_t>(_code.constants.size()), Code::Constants};
            _code.constants.push_back(floatOf(instruction.immediate));
            return;
        }
        if (instruction.op == Op::Fetch || instruction.op == Op::Sweep) return lowerCall(item);
        if (instruction.op == Op::ContactField) {
            item.place = _code.calls[_items[instruction.arguments[0]].call].results[instruction.immediate];
            return;
        }
        if (instruction.op == Op::Input) {
            item.place = {instruction.immediate, Code::InputWords};
            item.isSteady = isSteadyInput(instruction.immediate);
            return;
        }
        std::array<Code::Operand, 3> operands{};
        if (instruction.op == Op::Attribute) {
            item.place = operands[0] = {instruction.immediate * _stride, Code::Source};
            if (item.slot == none) return;
        }
        for (std::size_t which = 0; which < operands.size(); ++which) {
            if (instruction.arguments.at(which) == none) continue;
            Item& argument = _items[instruction.arguments.at(which)];
            operands.at(which) = argument.place;
            item.isSteady = item.isSteady && argument.isSteady;
            if (argument.lastUse != index || argument.slot != none || argument.place.bank != Code::Scratch) continue;
            _freeScratch.push_back(argument.place);
            argument.lastUse = none;
        }
        if (!item.varies) item.place = {_code.sharedSize++, Code::Shared};
        else if (item.slot != none && !isReadAfter(item.slot, index)) item.place = placeOfSlot(item.slot);
        else item.place = takeScratch();
        if (!item.varies && item.isSteady) noteSteadyInputs(operands);
        append(item.varies     ? _code.steps
               : item.isSteady ? _code.steadySteps
                               : _code.sharedSteps,
               {instruction.op, item.isFused, item.place, operands});
    }

    void noteSteadyInputs(const std::array<Code::Operand, 3>& operands) {
        std::vector<int>& known = _code.steadyInputs;
        for (const Code::Operand& operand : operands)
            if (const auto number = static_cast<int>(operand.offset);
                operand.bank == Code::InputWords && std::find(known.begin(), known.end(), number) == known.end())
                known.push_back(number);
    }

    Code& _code;
    std::vector<Kernel::Output> _outputs;
    const std::vector<Table>& _tables;
    std::uint32_t _stride;
    int _targetSlots;
    std::vector<Item> _items;
    std::vector<Code::Operand> _freeScratch;
};

} // namespace

Code::Step::Step(Op op, bool isFused, const Operand& result, const std::array<Operand, 3>& operands)
    : offsets{operands[0].offset, operands[1].offset, operands[2].offset, result.offset}, banks{operands[0].bank,
                                                                                                operands[1].bank,
                                                                                                operands[2].bank,
                                                                                                result.bank},
      variant(variantOf(op, isFused,
                        (operands[0].isArray() ? 1U : 0U) | (operands[1].isArray() ? 2U : 0U) |
                            (operands[2].isArray() ? 4U : 0U))) {}

Code::Code(const Kernel& kernel, const PageShape& shape) {
    static std::atomic<std::uint64_t> made{0};
    serial = ++made;
    const int targetSlots = shape.columns;
    const auto movesAnchor = [&](const Kernel::Output& output) {
        return shape.world && output.slot >= attribute::Anchor && output.slot < attribute::Anchor + 3;
    };
    const std::optional<Kernel> rest =
        targetSlots == 0 || std::any_of(kernel.outputs.begin(), kernel.outputs.end(), movesAnchor)
            ? std::nullopt
            : splitOffLinearMotion(kernel);
    if (rest) linearMotion = LinearMotion{shape, {}};
    Lowering(rest ? *rest : kernel, *this, shape.stride, targetSlots).run();
    for (const Kernel::Output& output : kernel.outputs)
        extraSize = std::max<std::uint32_t>(extraSize, std::max(output.slot + 1 - targetSlots, 0) * arrayStride);
    for (const int column : findReads(kernel, Op::Attribute)) usedColumns = std::max(usedColumns, column + 1);
    for (const Kernel::Output& output : kernel.outputs)
        if (output.slot < targetSlots) usedColumns = std::max(usedColumns, output.slot + 1);
    for (int column = 0; column < targetSlots; ++column)
        if (std::none_of(kernel.outputs.begin(), kernel.outputs.end(),
                         [&](const Kernel::Output& output) { return output.slot == column; }))
            untouchedColumns.push_back(column);
}

UpdateCode::UpdateCode(const Kernel& before, const Update& update, const PageShape& shape)
    : quick(before.outputs.empty() ? update.quick : chain(before, update.quick), shape), full(update.full, shape),
      collides(!update.full.code.empty()) {}

EmitterCode::EmitterCode(const CompiledEmitter& emitter, bool spawns)
    : pageSize(spawns ? largestPage
                      : std::min(largestPage, (emitter.capacity + widestVector - 1) / widestVector * widestVector)),
      shape{pageSize + widestVector, emitter.layout.columnCount, emitter.world}, init(emitter.init, shape),
      birth(emitter.init, emitter.firstUpdate, shape), leap(emitter.init, emitter.leap, shape),
      childBirth(emitter.initFromEvent, emitter.isFed ? emitter.firstUpdate : Update(), shape),
      update({}, emitter.update, shape), render(emitter.render, {shape.stride}) {
    for (const Kernel& action : emitter.actions) actions.emplace_back(action, shape);
}

} // namespace osgParticleLesson
