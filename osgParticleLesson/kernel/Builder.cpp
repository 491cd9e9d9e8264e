#include "kernel/Builder.h"

#include "kernel/Intrinsics.h"

#include <algorithm>
#include <atomic>
#include <cmath>

namespace osgParticleLesson {
namespace {

thread_local Builder* currentBuilder = nullptr;

constexpr std::uint32_t allBits = ~0U;

std::optional<std::uint32_t> fold(Op op, std::uint32_t first, std::uint32_t second) {
    const float a = floatOf(first);
    const float b = floatOf(second);
    switch (op) {
    case Op::Add: return bitsOf(a + b);
    case Op::Subtract: return bitsOf(a - b);
    case Op::Multiply: return bitsOf(a * b);
    case Op::Divide: return bitsOf(a / b);
    case Op::Min: return bitsOf(std::min(a, b));
    case Op::Max: return bitsOf(std::max(a, b));
    case Op::Abs: return bitsOf(std::abs(a));
    case Op::Sqrt: return bitsOf(std::sqrt(a));
    case Op::Floor: return bitsOf(std::floor(a));
    case Op::Less: return a < b ? allBits : 0U;
    case Op::LessEqual: return a <= b ? allBits : 0U;
    case Op::And: return first & second;
    case Op::Or: return first | second;
    case Op::Xor: return first ^ second;
    case Op::IntAdd: return first + second;
    case Op::IntEqual: return first == second ? allBits : 0U;
    case Op::ToFloat: return bitsOf(static_cast<float>(first));
    // The C library's sine and exponential differ between platforms, so only their exact cases are folded.
    case Op::Sine: return a == 0.0F || a == 0.25F ? std::optional(bitsOf(4.0F * a)) : std::nullopt;
    case Op::Exp: return a == 0.0F ? std::optional(bitsOf(1.0F)) : std::nullopt;
    default: return std::nullopt;
    }
}

} // namespace

void requireCurrent(const Symbol& symbol) {
    if (symbol.recording != Builder::current().serial())
        throw KernelError("it uses a symbol that was made outside this call of its kernel; keep plain numbers there");
}

Recorded instruct(Op op, Type type, std::initializer_list<Symbol> arguments, std::uint32_t immediate) {
    if (!currentBuilder) return {};
    Instruction instruction{op, type, immediate};
    std::transform(arguments.begin(), arguments.end(), instruction.arguments.begin(), [](const Symbol& argument) {
        requireCurrent(argument);
        return argument.index;
    });
    return {{currentBuilder->add(instruction), currentBuilder->serial()}};
}

Builder::Builder() : _outer(currentBuilder) {
    static std::atomic<std::uint64_t> started{0};
    _serial = ++started;
    currentBuilder = this;
}

Builder::~Builder() { currentBuilder = _outer; }

Builder& Builder::current() { return *currentBuilder; }

std::optional<std::uint32_t> Builder::constantAt(int index) const {
    if (index == Instruction::none || _code[index].op != Op::Constant) return std::nullopt;
    return _code[index].immediate;
}

std::optional<int> Builder::simplify(const Instruction& instruction) {
    const int a = instruction.arguments[0];
    const int b = instruction.arguments[1];
    const int c = instruction.arguments[2];
    const std::optional<std::uint32_t> first = constantAt(a);
    const std::optional<std::uint32_t> second = constantAt(b);
    if (instruction.op == Op::Select) {
        if (first) return *first != 0 ? b : c;
        return b == c ? std::optional(b) : std::nullopt;
    }
    if (first && (second || b == Instruction::none))
        if (const std::optional<std::uint32_t> bits = fold(instruction.op, *first, second.value_or(0)))
            return add({Op::Constant, instruction.type, *bits});

    const auto is = [](const std::optional<std::uint32_t>& bits, float number) {
        return bits && floatOf(*bits) == number;
    };
    switch (instruction.op) {
    case Op::Add:
        if (is(first, 0.0F)) return b;
        [[fallthrough]];
    case Op::Subtract:
        if (is(second, 0.0F)) return a;
        break;
    case Op::Multiply:
        if (is(first, 1.0F) || is(second, 0.0F)) return b;
        [[fallthrough]];
    case Op::Divide:
        if (is(second, 1.0F) || is(first, 0.0F)) return a;
        break;
    case Op::And:
        if (first == allBits || second == 0U) return b;
        if (second == allBits || first == 0U) return a;
        break;
    case Op::Or:
        if (first == 0U || second == allBits) return b;
        if (second == 0U || first == allBits) return a;
        break;
    default: break;
    }
    return std::nullopt;
}

/// The entry of the hash table that has that instruction, or else the one that is free for it.
int& Builder::placeOf(const Instruction& instruction) {
    const auto keyOf = [](const Instruction& each) {
        return std::tie(each.op, each.type, each.immediate, each.arguments);
    };
    std::uint32_t hash = hashMix(instruction.immediate) + static_cast<std::uint32_t>(instruction.op);
    for (const int argument : instruction.arguments)
        hash = hash * firstHashMultiplier + static_cast<std::uint32_t>(argument);
    for (hash = hashMix(hash);; ++hash)
        if (int& entry = _known[hash & (_known.size() - 1)];
            entry == Instruction::none || keyOf(_code[entry]) == keyOf(instruction))
            return entry;
}

int Builder::add(const Instruction& instruction) {
    if (const std::optional<int> simpler = simplify(instruction)) return *simpler;
    if (2 * _code.size() >= _known.size()) {
        _known.assign(4 * _known.size(), Instruction::none);
        for (std::size_t index = 0; index < _code.size(); ++index) placeOf(_code[index]) = static_cast<int>(index);
    }
    int& known = placeOf(instruction);
    if (known != Instruction::none) return known;
    _code.push_back(instruction);
    return known = static_cast<int>(_code.size() - 1);
}

std::uint32_t Builder::addTable(std::vector<float> table) {
    _tables.push_back(std::make_shared<const std::vector<float>>(std::move(table)));
    return static_cast<std::uint32_t>(_tables.size() - 1);
}

Kernel Builder::finish(std::vector<Kernel::Output> outputs) const {
    std::vector<bool> needed(_code.size());
    for (const Kernel::Output& output : outputs) needed[output.instruction] = true;
    for (std::size_t index = _code.size(); index-- > 0;)
        for (const int argument : _code[index].arguments)
            if (needed[index] && argument != Instruction::none) needed[argument] = true;

    Kernel kernel;
    std::vector<int> renumbered(_code.size(), Instruction::none);
    for (std::size_t index = 0; index < _code.size(); ++index) {
        if (!needed[index]) continue;
        renumbered[index] = static_cast<int>(kernel.code.size());
        for (int& argument : kernel.code.emplace_back(_code[index]).arguments)
            if (argument != Instruction::none) argument = renumbered[argument];
    }
    for (Kernel::Output& output : outputs) output.instruction = renumbered[output.instruction];
    kernel.outputs = std::move(outputs);
    kernel.tables = _tables;
    return kernel;
}

} // namespace osgParticleLesson
