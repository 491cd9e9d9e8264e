#pragma once

#include "kernel/Kernel.h"

#include <map>
#include <optional>
#include <tuple>

namespace osgParticleLesson {

/// Collects one kernel. While it lives, arithmetic on symbolic values in this thread is recorded into it.
/// Equal instructions are shared, and those with known results are folded away.
class Builder {
public:
    Builder();
    Builder(const Builder&) = delete;
    Builder& operator=(const Builder&) = delete;
    ~Builder();

    static Builder& current();

    /// Tells this recording from every other. It is never 0.
    std::uint64_t serial() const { return _serial; }

    /// Returns the index of an instruction that gives this one's result.
    int add(const Instruction& instruction);

    /// Adds a look-up table, and returns the number by which Op::Fetch refers to it.
    std::uint32_t addTable(std::vector<float> table);

    /// The bits of that instruction's result, if it is a constant.
    std::optional<std::uint32_t> constantAt(int index) const;

    /// The kernel, without the instructions that no output needs.
    Kernel finish(std::vector<Kernel::Output> outputs) const;

private:
    std::optional<int> simplify(const Instruction& instruction);

    std::vector<Instruction> _code;
    std::vector<Table> _tables;
    std::map<std::tuple<Op, Type, std::uint32_t, decltype(Instruction::arguments)>, int> _known;
    Builder* _outer;
    std::uint64_t _serial = 0;
};

} // namespace osgParticleLesson
