#include "cpu/Code.h"

#include "cpu/OrderedKernel.h"

#include <algorithm>
#include <utility>

namespace osgParticleLesson {
namespace {

constexpr int none = Instruction::none;

/// Chooses the loops and the storage for one kernel.
class Lowering {
public:
    Lowering(const Kernel& kernel, Code& code, int targetSlots)
        : _code(code), _tables(kernel.tables), _targetSlots(targetSlots) {
        OrderedKernel ordered(kernel, code.packing == Packing::Lanes);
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
                append(_code.loops, {Op::Attribute, false, to, {from}});
        }
    }

private:
    struct Item : Operation {
        int lastUse = none;
        int slot = none;
        Code::Operand place{};
        std::size_t call = 0; ///< For a sweep or a sample, its index in Code::calls.
    };

    static void append(std::vector<Code::Loop>& loops, const Code::Loop& loop) {
        if (!loops.empty()) loops.back().isLastOfRun = loops.back().variant != loop.variant;
        loops.push_back(loop);
    }

    void findLastUses() {
        for (int index = 0; index < static_cast<int>(_items.size()); ++index)
            for (const int argument : _items[index].instruction.arguments)
                if (argument != none) _items[argument].lastUse = index;
    }

    Code::Operand placeOfSlot(int slot) const {
        if (slot < _targetSlots) return {slot * arrayStride, Code::Columns};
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

    Code::Operand grow(Code::Bank bank, std::uint32_t floats) {
        return {std::exchange(_code.sizes[bank], _code.sizes[bank] + floats), bank};
    }

    Code::Operand takeScratch() {
        if (_freeScratch.empty()) return grow(Code::Scratch, arrayStride);
        const Code::Operand place = _freeScratch.back();
        _freeScratch.pop_back();
        return place;
    }

    /// Lowers a Code::Call. Its operands' scratch arrays are never reused, so they cannot overlap its results.
    void lowerCall(Item& item) {
        const Instruction& instruction = item.instruction;
        const bool fetches = instruction.op == Op::Fetch;
        Code::Call call{std::exchange(_code.loops, {}),
                        instruction.op,
                        fetches ? _tables[instruction.immediate] : nullptr,
                        instruction.immediate,
                        {},
                        {}};
        for (std::size_t which = 0; which < call.operands.size() && instruction.arguments[which] != none; ++which)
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
        if (instruction.op == Op::Fetch || instruction.op == Op::Sweep || instruction.op == Op::Sample)
            return lowerCall(item);
        if (instruction.op == Op::ContactField) {
            item.place = _code.calls[_items[instruction.arguments[0]].call].results[instruction.immediate];
            return;
        }
        if (instruction.op == Op::Input) {
            item.place = item.varies ? grow(Code::Scratch, arrayStride) : grow(Code::Shared, sharedStride);
            _code.inputs.push_back({instruction.immediate, item.place.offset});
            return;
        }
        std::array<Code::Operand, 3> operands{};
        if (instruction.op == Op::Attribute) {
            item.place = operands[0] = {instruction.immediate * arrayStride, Code::Columns};
            if (item.slot == none) return;
        }
        for (std::size_t which = 0; which < operands.size(); ++which) {
            if (instruction.arguments.at(which) == none) continue;
            Item& argument = _items[instruction.arguments.at(which)];
            operands.at(which) = argument.place;
            if (argument.lastUse != index || argument.slot != none || argument.place.bank != Code::Scratch) continue;
            _freeScratch.push_back(argument.place);
            argument.lastUse = none;
        }
        if (!item.varies) item.place = grow(Code::Shared, sharedStride);
        else if (item.slot != none && !isReadAfter(item.slot, index)) item.place = placeOfSlot(item.slot);
        else item.place = takeScratch();
        append(item.varies ? _code.loops : _code.sharedLoops, {instruction.op, item.isFused, item.place, operands});
    }

    Code& _code;
    std::vector<Kernel::Output> _outputs;
    const std::vector<Table>& _tables;
    int _targetSlots;
    std::vector<Item> _items;
    std::vector<Code::Operand> _freeScratch;
};

unsigned int findArrays(const Code::Operand& result, const std::array<Code::Operand, 3>& operands) {
    unsigned int arrays = 0;
    for (std::size_t which = 0; which < operands.size(); ++which)
        if (operands[which].isArray() || (operands[which].bank == Code::Shared && !result.isArray()))
            arrays |= 1U << which;
    return arrays;
}

} // namespace

Code::Loop::Loop(Op op, bool isFused, const Operand& result, const std::array<Operand, 3>& operands)
    : offsets{operands[0].offset, operands[1].offset, operands[2].offset, result.offset}, banks{operands[0].bank,
                                                                                                operands[1].bank,
                                                                                                operands[2].bank,
                                                                                                result.bank},
      variant(variantOf(op, isFused, findArrays(result, operands))) {}

Code::Code(const Kernel& kernel, const BlockShape& shape, Packing chosen) : packing(chosen) {
    const auto movesAnchor = [&](const Kernel::Output& output) {
        return shape.world && output.slot >= attribute::Anchor && output.slot < attribute::Anchor + 3;
    };
    const std::optional<LinearSplit> split =
        shape.columns == 0 || packing == Packing::Lanes ||
                std::any_of(kernel.outputs.begin(), kernel.outputs.end(), movesAnchor)
            ? std::nullopt
            : splitOffLinearMotion(kernel, shape.columns);
    if (split) linearMotion = LinearMotion{split->ages, split->lifeColumn};
    const Kernel& lowered = split ? split->rest : kernel;
    Lowering(lowered, *this, shape.columns).run();
    reads = findReads(lowered, Op::Attribute);
    usedColumns = std::max(shape.columns, reads.empty() ? 0 : reads.back() + 1);
    sizes[Columns] = usedColumns * arrayStride;
    if (split && split->ages && !split->lifeColumn && !shape.world) usedColumns = attribute::Age + 1;
    for (const Kernel::Output& output : lowered.outputs) {
        if (output.slot >= shape.columns)
            sizes[Extra] = std::max<std::uint32_t>(sizes[Extra], (output.slot + 1 - shape.columns) * arrayStride);
        else if (output.slot >= 0) writes.push_back(output.slot);
    }
}

void Code::alsoRead(int column) {
    if (std::find(reads.begin(), reads.end(), column) == reads.end()) reads.push_back(column);
    usedColumns = std::max(usedColumns, column + 1);
    sizes[Columns] = usedColumns * arrayStride;
}

UpdateCode::UpdateCode(const Kernel& before, const Update& update, const BlockShape& shape, Packing packing)
    : quick(before.outputs.empty() ? update.quick : chain(before, update.quick), shape, packing),
      full(update.full, shape, Packing::Lanes), collides(!update.full.code.empty()) {}

EmitterCode::EmitterCode(const CompiledEffect& compiled, const CompiledEmitter& emitter, WindKind wind)
    : shape{emitter.layout.columnCount, emitter.world}, init(emitter.init, shape, Packing::Lanes),
      birth(emitter.init, inWind(compiled, emitter, emitter.firstUpdate, wind), shape, Packing::Lanes),
      leap(emitter.init, inWind(compiled, emitter, emitter.leap, wind), shape, Packing::Lanes),
      childBirth(emitter.initFromEvent, emitter.isFed ? inWind(compiled, emitter, emitter.firstUpdate, wind) : Update(),
                 shape, Packing::Lanes),
      update({}, inWind(compiled, emitter, emitter.update, wind), shape, Packing::Blocks), render(emitter.render) {
    for (const Kernel& action : emitter.actions) actions.emplace_back(action, shape);
}

} // namespace osgParticleLesson
