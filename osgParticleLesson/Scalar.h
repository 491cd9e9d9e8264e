#pragma once

#include <osgParticleLesson/Export.h>

#include <osg/Vec2d>

#include <string>
#include <utility>
#include <vector>

namespace osgParticleLesson {

/// One number of a value: a formula, as a tree. See docs/formulas.md. Value::parse() makes one from text.
struct OSGPARTICLELESSON_EXPORT Scalar {
    /// Where the number comes from.
    enum class Source {
        Constant, ///< `low`.
        Random,   ///< Uniform from `low` to `high`, drawn once per particle.
        Integer,  ///< A uniform whole number from `low` to `high`, both included.
        Curve,    ///< A line through `points`, level beyond the first and the last.
        Name,     ///< The parameter, the particle's own value or the input that is called `name`.
        Function  ///< The function or operator `name`, of `arguments`.
    };
    /// What a curve runs over.
    enum class Axis {
        Life,   ///< 0 at a particle's birth and 1 at its death.
        Time,   ///< Seconds since the emitter's `start`, or since its spawn.
        Speed,  ///< The particle's speed in metres a second.
        Formula ///< The first of `arguments`. Any further ones replace the values of the points.
    };

    static constexpr std::size_t mostPoints = 64; ///< The most points that a curve may have.
    static constexpr std::size_t mostTerms = 500; ///< The most numbers, names and operations in a formula.

    Source source = Source::Constant; ///< Where the number comes from.
    double low = 0.0;                 ///< The constant, or the low end of the range.
    double high = 0.0;                ///< The high end of the range.
    Axis axis = Axis::Life;           ///< What the curve runs over.
    std::vector<osg::Vec2d> points;   ///< (position on `axis`, value), in rising order of position.
    bool isSmooth = false;            ///< Whether the curve is a monotone cubic, and not straight lines.
    std::string name;                 ///< Of the parameter or the function.
    std::vector<Scalar> arguments;    ///< Of the function or the curve.

    /// A plain number.
    Scalar(double constant = 0.0) : low(constant) {}
    /// A number from `low` to `high`, drawn once for each particle.
    static Scalar random(double low, double high);
    /// A whole number from `low` to `high`, both included, drawn once for each particle.
    static Scalar integer(int low, int high);
    /// Straight lines through `points`, each of which is a position on `axis` and the value there.
    static Scalar curve(Axis axis, std::vector<osg::Vec2d> points);
    /// A curve over the value of a parameter, such as a rate that follows the throttle.
    static Scalar curveOver(std::string parameter, std::vector<osg::Vec2d> points);
    /// The value of a parameter, or of any other name that a formula can read.
    static Scalar parameter(std::string name);
    /// A function such as `sqrt`, or an operator such as `<`. Of plain numbers it gives a plain number.
    static Scalar function(std::string name, std::vector<Scalar> arguments);

    /// True for a plain number, which no particle, time or parameter changes.
    bool isConstant() const { return source == Source::Constant; }

    /// Whether both describe the same number in the same way.
    bool operator==(const Scalar& other) const;
    /// The opposite of `==`.
    bool operator!=(const Scalar& other) const { return !(*this == other); }

    /// The formula for the sum.
    friend Scalar operator+(Scalar a, Scalar b) { return function("+", {std::move(a), std::move(b)}); }
    /// The formula for the difference.
    friend Scalar operator-(Scalar a, Scalar b) { return function("-", {std::move(a), std::move(b)}); }
    /// The formula for the product.
    friend Scalar operator*(Scalar a, Scalar b) { return function("*", {std::move(a), std::move(b)}); }
    /// The formula for the quotient.
    friend Scalar operator/(Scalar a, Scalar b) { return function("/", {std::move(a), std::move(b)}); }
};

} // namespace osgParticleLesson
