#pragma once

#include "kernel/Kernel.h"

#include <map>
#include <optional>
#include <tuple>

namespace osgParticleLesson {

/// Builds one kernel. While it lives, arithmetic on symbolic values in this thread is recorded into it, with constant
/// folding and common-subexpression elimination.
class Builder {
public:
    Builder();
    Builder(const Builder&) = delete;
    Builder& operator=(const Builder&) = delete;
    ~Builder();

    static Builder& current();

    /// A unique id of this recording. It is never 0.
    std::uint64_t serial() const { return _serial; }

    /// Adds the instruction, unless it folds or is a duplicate. Returns the index of the one that gives its result.
    int add(const Instruction& instruction);

    /// Adds a look-up table, and returns the number by which Op::Fetch refers to it.
    std::uint32_t addTable(std::vector<float> table);

    /// The bits of that instruction's result, if it is a constant.
    std::optional<std::uint32_t> constantAt(int index) const;

    /// Returns the kernel with these outputs, after dead-code elimination.
    Kernel finish(std::vector<Kernel::Output> outputs) const;

private:
    int& placeOf(const Instruction& instruction);
    std::optional<int> simplify(const Instruction& instruction);

    std::vector<Instruction> _code;
    std::vector<Table> _tables;
    std::vector<int> _known = std::vector<int>(256, Instruction::none); ///< An open hash table of places in `_code`.
    Builder* _outer;
    std::uint64_t _serial = 0;
};

} // namespace osgParticleLesson
