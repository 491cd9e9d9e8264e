#pragma once

#include <cstdint>

namespace osgParticleLesson {

/// What an instruction does to each particle's 32-bit values.
enum class Op : std::uint8_t {
    Constant,  ///< The bits of `immediate`.
    Input,     ///< The input numbered `immediate`, which all particles share.
    Attribute, ///< The particle's column numbered `immediate`.
    Add,
    Subtract, ///< If `immediate` is 1, no compiler may merge it with a later sum; see cancel().
    Multiply,
    Divide,
    Min,
    Max,
    Abs,
    Sqrt,
    Floor,
    Sine, ///< The angle is in turns.
    Exp,
    Log, ///< The number must be positive, and not denormal.
    Less,
    LessEqual,
    And,
    Or,
    Xor,    ///< Logical on conditions, and bitwise on integers, as And and Or are.
    Select, ///< first ? second : third
    IntAdd,
    IntEqual,
    ToFloat,     ///< The integer must be below 2^31.
    ToInt,       ///< Truncates a number from 0 to 2^31.
    Hash,        ///< hashMix() of the sum of two integers.
    Unit,        ///< The top 24 bits of an integer, as a number from 0 up to 1.
    Fetch,       ///< The entry at an integer index of the kernel's table numbered `immediate`.
    Sweep,       ///< A Contact of a segment (start, travel) with the scene collider numbered `immediate`.
    Sample,      ///< The wind field at a column, a row, a height and a slice, as a Contact's first three components.
    ContactField ///< The component of a Contact numbered `immediate`: time of impact, normal X, Y, Z, or penetration
                 ///< depth.
};

enum class Type : std::uint8_t { Float, Uint, Boolean, Contact };

} // namespace osgParticleLesson
