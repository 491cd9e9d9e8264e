#pragma once

#include <osgParticleLesson/Export.h>
#include <osgParticleLesson/experimental/Operations.h>

#include <initializer_list>

/// Symbolic values. Arithmetic on them records instructions, so they exist only while a module's kernel is being
/// recorded.
namespace osgParticleLesson::experimental {

/// The result of a recorded instruction.
struct Recorded {
    int index;
};

OSGPARTICLELESSON_EXPORT Recorded instruct(Op op, Type type, std::initializer_list<int> arguments,
                                           std::uint32_t immediate = 0);
OSGPARTICLELESSON_EXPORT Recorded instructNumber(double number);

struct Float {
    int index;
    Float(Recorded result) : index(result.index) {}
    Float(double number = 0.0) : Float(instructNumber(number)) {}
};

struct Uint {
    int index;
    Uint(Recorded result) : index(result.index) {}
    Uint(std::uint32_t number) : Uint(instruct(Op::Constant, Type::Uint, {}, number)) {}
};

struct Bool {
    int index;
    Bool(Recorded result) : index(result.index) {}
    Bool(bool holds = false) : Bool(instruct(Op::Constant, Type::Bool, {}, holds ? ~0U : 0U)) {}
};

inline Float operator+(Float a, Float b) { return instruct(Op::Add, Type::Float, {a.index, b.index}); }
inline Float operator-(Float a, Float b) { return instruct(Op::Subtract, Type::Float, {a.index, b.index}); }
inline Float operator*(Float a, Float b) { return instruct(Op::Multiply, Type::Float, {a.index, b.index}); }
inline Float operator/(Float a, Float b) { return instruct(Op::Divide, Type::Float, {a.index, b.index}); }
inline Float operator-(Float a) { return Float(0.0) - a; }
inline Float min(Float a, Float b) { return instruct(Op::Min, Type::Float, {a.index, b.index}); }
inline Float max(Float a, Float b) { return instruct(Op::Max, Type::Float, {a.index, b.index}); }
inline Float abs(Float a) { return instruct(Op::Abs, Type::Float, {a.index}); }
inline Float sqrt(Float a) { return instruct(Op::Sqrt, Type::Float, {a.index}); }
inline Float floor(Float a) { return instruct(Op::Floor, Type::Float, {a.index}); }
inline Float exp(Float a) { return instruct(Op::Exp, Type::Float, {a.index}); }
inline Float sinTurns(Float turns) { return instruct(Op::Sine, Type::Float, {turns.index}); }
inline Float cosTurns(Float turns) { return sinTurns(turns + 0.25); }
inline Float clamp(Float a, Float low, Float high) { return min(max(a, low), high); }
inline Float mix(Float from, Float to, Float share) { return from + (to - from) * share; }

inline Float fract(Float a) { return a - floor(a); }

/// From 0 at `from` to 1 at `to`, with level ends.
inline Float smoothStep(Float from, Float to, Float a) {
    const Float share = clamp((a - from) / max(to - from, 1e-9), 0.0, 1.0);
    return share * share * (3.0 - 2.0 * share);
}

inline Bool operator<(Float a, Float b) { return instruct(Op::Less, Type::Bool, {a.index, b.index}); }
inline Bool operator<=(Float a, Float b) { return instruct(Op::LessEqual, Type::Bool, {a.index, b.index}); }
inline Bool operator>(Float a, Float b) { return b < a; }
inline Bool operator>=(Float a, Float b) { return b <= a; }
inline Bool operator&(Bool a, Bool b) { return instruct(Op::And, Type::Bool, {a.index, b.index}); }
inline Bool operator|(Bool a, Bool b) { return instruct(Op::Or, Type::Bool, {a.index, b.index}); }
inline Bool operator!(Bool a) { return instruct(Op::Xor, Type::Bool, {a.index, Bool(true).index}); }
inline Float select(Bool condition, Float yes, Float no) {
    return instruct(Op::Select, Type::Float, {condition.index, yes.index, no.index});
}

inline Uint operator+(Uint a, Uint b) { return instruct(Op::IntAdd, Type::Uint, {a.index, b.index}); }
inline Uint operator&(Uint a, Uint b) { return instruct(Op::And, Type::Uint, {a.index, b.index}); }
inline Bool operator==(Uint a, Uint b) { return instruct(Op::IntEqual, Type::Bool, {a.index, b.index}); }
inline Float toFloat(Uint a) { return instruct(Op::ToFloat, Type::Float, {a.index}); }
inline Uint toUint(Float a) { return instruct(Op::ToInt, Type::Uint, {a.index}); }
inline Uint hash(Uint a, Uint b) { return instruct(Op::Hash, Type::Uint, {a.index, b.index}); }
inline Float unit(Uint a) { return instruct(Op::Unit, Type::Float, {a.index}); }

inline Float fetch(std::uint32_t table, Uint index) { return instruct(Op::Fetch, Type::Float, {index.index}, table); }

struct Vec3 {
    Float x, y, z;
};

struct Rgba {
    Float r, g, b, a;
};

inline Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3 operator*(const Vec3& a, Float b) { return {a.x * b, a.y * b, a.z * b}; }
inline Float dot(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vec3 cross(const Vec3& a, const Vec3& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline Float length(const Vec3& a) { return sqrt(dot(a, a)); }
inline Vec3 mix(const Vec3& from, const Vec3& to, Float share) { return from + (to - from) * share; }

inline Vec3 select(Bool condition, const Vec3& yes, const Vec3& no) {
    return {select(condition, yes.x, no.x), select(condition, yes.y, no.y), select(condition, yes.z, no.z)};
}

/// The unit vector along `a`, or +Z if `a` has no length.
inline Vec3 normalize(const Vec3& a) {
    const Float size = length(a);
    return select(size > 1e-15, a * (1.0 / max(size, 1e-15)), {0.0, 0.0, 1.0});
}

/// Three axes, given in an outer frame.
struct Axes {
    Vec3 x{1.0, 0.0, 0.0};
    Vec3 y{0.0, 1.0, 0.0};
    Vec3 z{0.0, 0.0, 1.0};

    /// A vector along these axes, in the outer frame.
    Vec3 operator()(const Vec3& a) const { return x * a.x + y * a.y + z * a.z; }

    /// The dot products of a vector with these axes.
    Vec3 along(const Vec3& a) const { return {dot(x, a), dot(y, a), dot(z, a)}; }
};

/// Right-handed unit axes whose Z lies along `direction`. For +Z they are the outer frame's.
inline Axes axesAround(const Vec3& direction) {
    const Vec3 z = normalize(direction);
    const Float sign = select(z.z < 0.0, -1.0, 1.0);
    const Float shrink = -1.0 / (sign + z.z);
    const Float shear = z.x * z.y * shrink;
    return {{1.0 + sign * z.x * z.x * shrink, sign * shear, -sign * z.x}, {shear, sign + z.y * z.y * shrink, -z.y}, z};
}

} // namespace osgParticleLesson::experimental
