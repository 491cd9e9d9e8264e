#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

namespace osgParticleLesson {

/// What an instruction does to each particle's 32-bit values.
enum class Op : std::uint8_t {
    Constant,  ///< The bits of `immediate`.
    Input,     ///< The input numbered `immediate`, which all particles share.
    Attribute, ///< The particle's column numbered `immediate`.
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
    Abs,
    Sqrt,
    Floor,
    Sine, ///< Of an angle in turns.
    Exp,
    Less,
    LessEqual,
    And,
    Or,
    Xor,    ///< Of two conditions, or of the bits of two integers.
    Select, ///< The second argument where the first holds, and else the third.
    IntAdd,
    IntEqual,
    ToFloat, ///< Of an integer below 2^31.
    ToInt,   ///< Truncates a number from 0 to 2^31.
    Hash,    ///< hashMix() of the sum of two integers.
    Unit,    ///< The top 24 bits of an integer, as a number from 0 up to 1.
    Fetch,   ///< The entry at an integer index of the kernel's table numbered `immediate`.
    Sweep,   ///< A Contact of a segment (start, travel) with the scene collider numbered `immediate`.
    Part     ///< Of a sweep: its share, the three of its normal, or its depth, as `immediate` says.
};

enum class Type : std::uint8_t { Float, Uint, Bool, Contact };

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
        int slot; ///< A column, or whatever else the kernel's stage defines.
        int instruction;
    };

    std::vector<Instruction> code;
    std::vector<Output> outputs;
    std::vector<Table> tables;
};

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

inline constexpr std::uint32_t firstHashMultiplier = 0x85EBCA6BU;
inline constexpr std::uint32_t secondHashMultiplier = 0xC2B2AE35U;

/// A bijection in which each input bit changes about half of the output bits (the MurmurHash3 finaliser).
constexpr std::uint32_t hashMix(std::uint32_t bits) {
    bits = (bits ^ (bits >> 16U)) * firstHashMultiplier;
    bits = (bits ^ (bits >> 13U)) * secondHashMultiplier;
    return bits ^ (bits >> 16U);
}

} // namespace osgParticleLesson
