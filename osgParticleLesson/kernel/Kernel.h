#pragma once

#include "base/Hash.h"
#include "kernel/Operations.h"

#include <array>
#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

namespace osgParticleLesson {

struct Instruction {
    static constexpr int none = -1;

    Op op = Op::Constant;
    Type type = Type::Float;
    std::uint32_t immediate = 0;
    std::array<int, 6> arguments{none, none, none, none, none, none}; ///< Indices of earlier instructions.
};

using Table = std::shared_ptr<const std::vector<float>>;

/// Straight-line code for one particle. It says nothing of how or where it runs.
struct Kernel {
    struct Output {
        int slot; ///< The output slot: a column, or whatever else the kernel's stage defines.
        int instruction;
    };

    std::vector<Instruction> code;
    std::vector<Output> outputs;
    std::vector<Table> tables;
};

/// The inputs, columns or scene colliders that a kernel reads with that operation, in rising order.
std::vector<int> findReads(const Kernel& kernel, Op source);

/// Uniformity analysis: for each instruction, whether its result may differ between particles. With `inputsVary`,
/// each particle has inputs of its own.
std::vector<bool> findVarying(const Kernel& kernel, bool inputsVary = false);

inline std::uint32_t bitsOf(float number) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, &number, sizeof bits);
    return bits;
}

inline float floatOf(std::uint32_t bits) {
    float number = 0.0F;
    std::memcpy(&number, &bits, sizeof number);
    return number;
}

} // namespace osgParticleLesson
