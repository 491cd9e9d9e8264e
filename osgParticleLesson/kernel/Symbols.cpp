#include <osgParticleLesson/Symbols.h>

#include "kernel/Intrinsics.h"

namespace osgParticleLesson::symbols {

Float::Float(double number) : Float(instruct(Op::Constant, Type::Float, {}, bitsOf(static_cast<float>(number)))) {}

Boolean::Boolean(bool holds) : Boolean(instruct(Op::Constant, Type::Boolean, {}, holds ? ~0U : 0U)) {}

Float operator+(Float a, Float b) { return instruct(Op::Add, Type::Float, {a, b}); }
Float operator-(Float a, Float b) { return instruct(Op::Subtract, Type::Float, {a, b}); }
Float operator*(Float a, Float b) { return instruct(Op::Multiply, Type::Float, {a, b}); }
Float operator/(Float a, Float b) { return instruct(Op::Divide, Type::Float, {a, b}); }
Float operator-(Float a) { return Float(0.0) - a; }
Float min(Float a, Float b) { return instruct(Op::Min, Type::Float, {a, b}); }
Float max(Float a, Float b) { return instruct(Op::Max, Type::Float, {a, b}); }
Float abs(Float a) { return instruct(Op::Abs, Type::Float, {a}); }
Float sqrt(Float a) { return instruct(Op::Sqrt, Type::Float, {a}); }
Float floor(Float a) { return instruct(Op::Floor, Type::Float, {a}); }
Float fract(Float a) { return a - floor(a); }
Float exp(Float a) { return instruct(Op::Exp, Type::Float, {a}); }
Float log(Float a) { return instruct(Op::Log, Type::Float, {a}); }
Float sinTurns(Float turns) { return instruct(Op::Sine, Type::Float, {turns}); }
Float cosTurns(Float turns) { return sinTurns(turns + 0.25); }
Float clamp(Float a, Float low, Float high) { return min(max(a, low), high); }
Float mix(Float from, Float to, Float share) { return from + (to - from) * share; }

Float smoothStep(Float from, Float to, Float a) {
    const Float share = clamp((a - from) / max(to - from, 1e-9), 0.0, 1.0);
    return share * share * (3.0 - 2.0 * share);
}

Boolean operator<(Float a, Float b) { return instruct(Op::Less, Type::Boolean, {a, b}); }
Boolean operator<=(Float a, Float b) { return instruct(Op::LessEqual, Type::Boolean, {a, b}); }
Boolean operator>(Float a, Float b) { return b < a; }
Boolean operator>=(Float a, Float b) { return b <= a; }
Boolean operator&(Boolean a, Boolean b) { return instruct(Op::And, Type::Boolean, {a, b}); }
Boolean operator|(Boolean a, Boolean b) { return instruct(Op::Or, Type::Boolean, {a, b}); }
Boolean operator!(Boolean a) { return instruct(Op::Xor, Type::Boolean, {a, Boolean(true)}); }

Float select(Boolean condition, Float yes, Float no) { return instruct(Op::Select, Type::Float, {condition, yes, no}); }

Vec3 select(Boolean condition, const Vec3& yes, const Vec3& no) {
    return {select(condition, yes.x, no.x), select(condition, yes.y, no.y), select(condition, yes.z, no.z)};
}

Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
Vec3 operator*(const Vec3& a, Float b) { return {a.x * b, a.y * b, a.z * b}; }
Float dot(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

Vec3 cross(const Vec3& a, const Vec3& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

Float length(const Vec3& a) { return sqrt(dot(a, a)); }
Vec3 mix(const Vec3& from, const Vec3& to, Float share) { return from + (to - from) * share; }

Vec3 normalize(const Vec3& a) {
    const Float size = length(a);
    return select(size > 1e-15, a * (1.0 / max(size, 1e-15)), {0.0, 0.0, 1.0});
}

} // namespace osgParticleLesson::symbols
