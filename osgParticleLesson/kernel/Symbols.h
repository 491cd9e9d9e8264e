#pragma once

#include "kernel/Builder.h"

#include <osgParticleLesson/experimental/Symbols.h>

namespace osgParticleLesson {

using namespace experimental;

/// Reads the input or attribute with that number.
inline Recorded load(Op source, int number, Type type = Type::Float) {
    return instruct(source, type, {}, static_cast<std::uint32_t>(number));
}

/// These return the value if it is a constant, and otherwise nothing.
inline std::optional<float> known(Float number) {
    const std::optional<std::uint32_t> bits = Builder::current().constantAt(number.index);
    return bits ? std::optional(floatOf(*bits)) : std::nullopt;
}

inline std::optional<bool> known(Bool condition) {
    const std::optional<std::uint32_t> bits = Builder::current().constantAt(condition.index);
    return bits ? std::optional(*bits != 0) : std::nullopt;
}

} // namespace osgParticleLesson
