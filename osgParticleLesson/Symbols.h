#pragma once

#include <osgParticleLesson/Export.h>

#include <cstdint>

/// Symbolic values, over which a module's kernel is written; see docs/custom-modules.md. Arithmetic on them computes
/// nothing: it records instructions, which later run for every particle on either back end. A symbol is valid only in
/// the call of the kernel that made it.
namespace osgParticleLesson::symbols {

/// @cond
struct Symbol {
    int index = 0;               // Of its instruction.
    std::uint64_t recording = 0; // The serial number of the recording that it belongs to, or 0 for none.
};

// A result that has no type yet.
struct Recorded {
    Symbol symbol;
};
/// @endcond

/// A 32-bit number of each particle.
struct OSGPARTICLELESSON_EXPORT Float : Symbol {
    Float(double number = 0.0); ///< A constant.
    /// @cond
    Float(Recorded result) : Symbol{result.symbol} {}
    /// @endcond
};

/// A condition of each particle. A kernel cannot branch on one, so give it to select().
struct OSGPARTICLELESSON_EXPORT Boolean : Symbol {
    Boolean(bool holds = false); ///< A constant.
    /// @cond
    Boolean(Recorded result) : Symbol{result.symbol} {}
    /// @endcond
};

/// A vector of each particle.
struct Vec3 {
    Float x; ///< Along X.
    Float y; ///< Along Y.
    Float z; ///< Along Z.
};

/// A colour of each particle, not premultiplied.
struct Rgba {
    Float r; ///< Red.
    Float g; ///< Green.
    Float b; ///< Blue.
    Float a; ///< Alpha.
};

/// @name Numbers
/// @{

OSGPARTICLELESSON_EXPORT Float operator+(Float a, Float b); ///< The sum.
OSGPARTICLELESSON_EXPORT Float operator-(Float a, Float b); ///< The difference.
OSGPARTICLELESSON_EXPORT Float operator*(Float a, Float b); ///< The product.
OSGPARTICLELESSON_EXPORT Float operator/(Float a, Float b); ///< The quotient. Keep `b` away from 0.
OSGPARTICLELESSON_EXPORT Float operator-(Float a);          ///< The negation.

// The parentheses keep the macros of windows.h from expanding.
OSGPARTICLELESSON_EXPORT Float(min)(Float a, Float b); ///< The lesser.
OSGPARTICLELESSON_EXPORT Float(max)(Float a, Float b); ///< The greater.

OSGPARTICLELESSON_EXPORT Float abs(Float a);                              ///< The absolute value.
OSGPARTICLELESSON_EXPORT Float sqrt(Float a);                             ///< The square root. Keep `a` from 0 up.
OSGPARTICLELESSON_EXPORT Float floor(Float a);                            ///< The greatest whole number not above `a`.
OSGPARTICLELESSON_EXPORT Float fract(Float a);                            ///< `a - floor(a)`.
OSGPARTICLELESSON_EXPORT Float exp(Float a);                              ///< e to the power of `a`.
OSGPARTICLELESSON_EXPORT Float log(Float a);                              ///< The natural logarithm. Keep `a` above 0.
OSGPARTICLELESSON_EXPORT Float sinTurns(Float turns);                     ///< The sine, where 1 is 360 degrees.
OSGPARTICLELESSON_EXPORT Float cosTurns(Float turns);                     ///< The cosine, where 1 is 360 degrees.
OSGPARTICLELESSON_EXPORT Float clamp(Float a, Float low, Float high);     ///< `a`, held from `low` to `high`.
OSGPARTICLELESSON_EXPORT Float mix(Float from, Float to, Float share);    ///< Linear interpolation.
OSGPARTICLELESSON_EXPORT Float smoothStep(Float from, Float to, Float a); ///< As GLSL's smoothstep().

/// @}
/// @name Conditions
/// @{

OSGPARTICLELESSON_EXPORT Boolean operator<(Float a, Float b);     ///< Less.
OSGPARTICLELESSON_EXPORT Boolean operator<=(Float a, Float b);    ///< Less or equal.
OSGPARTICLELESSON_EXPORT Boolean operator>(Float a, Float b);     ///< Greater.
OSGPARTICLELESSON_EXPORT Boolean operator>=(Float a, Float b);    ///< Greater or equal.
OSGPARTICLELESSON_EXPORT Boolean operator&(Boolean a, Boolean b); ///< Both.
OSGPARTICLELESSON_EXPORT Boolean operator|(Boolean a, Boolean b); ///< Either.
OSGPARTICLELESSON_EXPORT Boolean operator!(Boolean a);            ///< Not.

/// `yes` where the condition holds, and `no` elsewhere. Both are computed.
OSGPARTICLELESSON_EXPORT Float select(Boolean condition, Float yes, Float no);
/// The same, of vectors.
OSGPARTICLELESSON_EXPORT Vec3 select(Boolean condition, const Vec3& yes, const Vec3& no);

/// @}
/// @name Vectors
/// @{

OSGPARTICLELESSON_EXPORT Vec3 operator+(const Vec3& a, const Vec3& b);            ///< The sum.
OSGPARTICLELESSON_EXPORT Vec3 operator-(const Vec3& a, const Vec3& b);            ///< The difference.
OSGPARTICLELESSON_EXPORT Vec3 operator*(const Vec3& a, Float b);                  ///< `a`, scaled.
OSGPARTICLELESSON_EXPORT Float dot(const Vec3& a, const Vec3& b);                 ///< The dot product.
OSGPARTICLELESSON_EXPORT Vec3 cross(const Vec3& a, const Vec3& b);                ///< The cross product.
OSGPARTICLELESSON_EXPORT Float length(const Vec3& a);                             ///< The Euclidean length.
OSGPARTICLELESSON_EXPORT Vec3 mix(const Vec3& from, const Vec3& to, Float share); ///< Linear interpolation.
OSGPARTICLELESSON_EXPORT Vec3 normalize(const Vec3& a); ///< The unit vector along `a`, or +Z if it has no length.

/// @}

} // namespace osgParticleLesson::symbols
