#pragma once

#include "kernel/Builder.h"

#include <osgParticleLesson/Symbols.h>

#include <initializer_list>
#include <stdexcept>

/// The symbolic operations that built-in modules have besides the public ones: integers, hashes, tables and axes.
namespace osgParticleLesson {

using namespace symbols;

/// A mistake in a module's kernel. The compiler turns it into a diagnostic.
struct KernelError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Throws a KernelError unless the symbol belongs to the kernel that this thread is recording.
void requireCurrent(const Symbol& symbol);

/// Records one instruction. If this thread is recording no kernel, it returns an invalid symbol.
Recorded instruct(Op op, Type type, std::initializer_list<Symbol> arguments, std::uint32_t immediate = 0);

namespace symbols {

struct Uint : Symbol {
    Uint(Recorded result) : Symbol{result.symbol} {}
    Uint(std::uint32_t number) : Uint(instruct(Op::Constant, Type::Uint, {}, number)) {}
};

/// The difference of two large and close numbers, such as anchors. GLSL may reorder a plain sum, and would then add a
/// small term to one of them first, and round it away.
inline Float cancel(Float a, Float b) { return instruct(Op::Subtract, Type::Float, {a, b}, 1); }
inline Vec3 cancel(const Vec3& a, const Vec3& b) { return {cancel(a.x, b.x), cancel(a.y, b.y), cancel(a.z, b.z)}; }

inline Uint operator+(Uint a, Uint b) { return instruct(Op::IntAdd, Type::Uint, {a, b}); }
inline Uint operator&(Uint a, Uint b) { return instruct(Op::And, Type::Uint, {a, b}); }
inline Boolean operator==(Uint a, Uint b) { return instruct(Op::IntEqual, Type::Boolean, {a, b}); }
inline Float toFloat(Uint a) { return instruct(Op::ToFloat, Type::Float, {a}); }
inline Uint toUint(Float a) { return instruct(Op::ToInt, Type::Uint, {a}); }
inline Uint hash(Uint a, Uint b) { return instruct(Op::Hash, Type::Uint, {a, b}); }
inline Float unit(Uint a) { return instruct(Op::Unit, Type::Float, {a}); }
inline Float fetch(std::uint32_t table, Uint index) { return instruct(Op::Fetch, Type::Float, {index}, table); }

/// A basis: three axes, expressed in an outer frame.
struct Axes {
    Vec3 x{1.0, 0.0, 0.0};
    Vec3 y{0.0, 1.0, 0.0};
    Vec3 z{0.0, 0.0, 1.0};

    /// Transforms a vector from this basis to the outer frame.
    Vec3 operator()(const Vec3& a) const { return x * a.x + y * a.y + z * a.z; }

    /// The dot products of a vector with these axes.
    Vec3 along(const Vec3& a) const { return {dot(x, a), dot(y, a), dot(z, a)}; }
};

/// A right-handed orthonormal basis whose Z lies along `direction`. For +Z it is the identity.
inline Axes axesAround(const Vec3& direction) {
    const Vec3 z = normalize(direction);
    const Float sign = select(z.z < 0.0, -1.0, 1.0);
    const Float shrink = -1.0 / (sign + z.z);
    const Float shear = z.x * z.y * shrink;
    return {{1.0 + sign * z.x * z.x * shrink, sign * shear, -sign * z.x}, {shear, sign + z.y * z.y * shrink, -z.y}, z};
}

} // namespace symbols

/// Reads the input or attribute with that number.
inline Recorded load(Op source, int number, Type type = Type::Float) {
    return instruct(source, type, {}, static_cast<std::uint32_t>(number));
}

/// These return the value if it is a constant, and otherwise nothing.
inline std::optional<float> known(Float number) {
    const std::optional<std::uint32_t> bits = Builder::current().constantAt(number.index);
    return bits ? std::optional(floatOf(*bits)) : std::nullopt;
}

inline std::optional<bool> known(Boolean condition) {
    const std::optional<std::uint32_t> bits = Builder::current().constantAt(condition.index);
    return bits ? std::optional(*bits != 0) : std::nullopt;
}

} // namespace osgParticleLesson
