#include "cpu/OrderedKernel.h"

#include <algorithm>
#include <list>

namespace osgParticleLesson {
namespace {

/// An operation is moved ahead of this many at most, which bounds the arrays that are in use at once.
constexpr int farthestMove = 128;

/// Returns, for each operation, whether it has become part of another.
std::vector<bool> fuse(std::vector<Operation>& operations, const std::vector<Kernel::Output>& outputs) {
    constexpr int none = Instruction::none;
    std::vector<int> uses(operations.size());
    for (const Operation& operation : operations)
        for (const int argument : operation.instruction.arguments)
            if (argument != none) ++uses[argument];
    for (const Kernel::Output& output : outputs) ++uses[output.instruction];

    std::vector<bool> absorbed(operations.size());
    for (Operation& operation : operations) {
        auto& arguments = operation.instruction.arguments;
        const auto absorbs = [&](int index, Op op) {
            return operations[index].instruction.op == op && uses[index] == 1 &&
                   operations[index].varies == operation.varies;
        };
        const Op op = operation.instruction.op;
        const bool addsProduct = op == Op::Add && absorbs(arguments[0], Op::Multiply);
        if (((op == Op::Add && !addsProduct) || op == Op::Subtract) && absorbs(arguments[1], Op::Multiply))
            std::swap(arguments[0], arguments[1]);
        else if (!addsProduct && !(op == Op::Unit && absorbs(arguments[0], Op::Hash))) continue;
        operation.isFused = absorbed[arguments[0]] = true;
        const auto& inner = operations[arguments[0]].instruction.arguments;
        arguments = {inner[0], inner[1], arguments[1], none, none, none};
    }
    return absorbed;
}

/// Operations with equal kinds are run by the same loop.
unsigned int kindOf(const Operation& operation, const std::vector<Operation>& all) {
    unsigned int kind = 2 * static_cast<unsigned int>(operation.instruction.op) + (operation.isFused ? 1 : 0);
    for (const int argument : operation.instruction.arguments)
        kind = 2 * kind + (argument != Instruction::none && all[argument].varies ? 1 : 0);
    return kind;
}

bool readsOnly(const Operation& operation) {
    const Op op = operation.instruction.op;
    return op == Op::Constant || op == Op::Input || op == Op::Attribute;
}

} // namespace

OrderedKernel::OrderedKernel(const Kernel& kernel, bool inputsVary) : outputs(kernel.outputs) {
    std::vector<Operation> given;
    const std::vector<bool> varying = findVarying(kernel, inputsVary);
    for (const Instruction& instruction : kernel.code) given.push_back({instruction, varying[given.size()]});
    const std::vector<bool> absorbed = fuse(given, outputs);
    std::vector<unsigned int> kinds;
    kinds.reserve(given.size());
    for (const Operation& operation : given) kinds.push_back(kindOf(operation, given));

    std::vector<int> placeOf(given.size(), Instruction::none);
    const auto isReady = [&](int index) {
        const auto& arguments = given[index].instruction.arguments;
        return std::all_of(arguments.begin(), arguments.end(),
                           [&](int each) { return each == Instruction::none || placeOf[each] != Instruction::none; });
    };
    const auto place = [&](int index) {
        placeOf[index] = static_cast<int>(operations.size());
        for (int& argument : operations.emplace_back(given[index]).instruction.arguments)
            if (argument != Instruction::none) argument = placeOf[argument];
    };

    // What only reads comes first, then the work that all particles share, and then each particle's own.
    std::array<std::list<int>, 2> waiting;
    for (int index = 0; index < static_cast<int>(given.size()); ++index) {
        if (readsOnly(given[index])) place(index);
        else if (!absorbed[index]) waiting[given[index].varies ? 1 : 0].push_back(index);
    }
    for (std::list<int>& list : waiting) {
        while (!list.empty()) {
            const unsigned int kind = kinds[list.front()];
            int passed = 0;
            for (auto next = list.begin(); next != list.end() && passed < farthestMove;) {
                if (kinds[*next] != kind || !isReady(*next)) {
                    ++next;
                    ++passed;
                    continue;
                }
                place(*next);
                next = list.erase(next);
            }
        }
    }
    for (Kernel::Output& output : outputs) output.instruction = placeOf[output.instruction];
}

} // namespace osgParticleLesson
