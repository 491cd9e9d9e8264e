#pragma once

#include "base/Interval.h"

#include <array>
#include <cstdint>
#include <string>
#include <vector>

/// The primitive operations to which a formula is lowered. Each knows its range, by interval arithmetic, so a guard
/// against a division by zero or an overflow is added only where one can happen.
namespace osgParticleLesson::terms {

/// No result is larger, so a product or a quotient of two fits in a float.
inline constexpr double largest = 1e18;

enum class Primitive : std::uint8_t {
    Constant,
    Parameter, ///< By its index.
    Input,     ///< A FormulaInput.
    Value,     ///< A particle's own, by its name.
    Chance,    ///< From 0 up to 1, for each particle. The index counts those of the formula.
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
    Abs,
    Sqrt,
    Floor,
    Sine, ///< The angle is in turns.
    Exp,
    Log,
    Lattice, ///< A fixed number from 0 up to 1 for each whole number below 2^24.
    IfLess   ///< first < second ? third : fourth
};

struct Node {
    Primitive primitive = Primitive::Constant;
    Interval range; ///< A constant's is its value.
    int index = 0;
    std::string name{};
    std::array<int, 4> arguments{-1, -1, -1, -1}; ///< Indices of earlier nodes.
};

using Nodes = std::vector<Node>;

/// What an operation gives for these arguments, and for any in these ranges.
double resultOf(Primitive primitive, const std::array<double, 4>& arguments);
Interval rangeOf(const Node& node, const std::array<Interval, 4>& arguments);

/// A node of the list that is being built, or a constant.
struct Term {
    Term(double constant = 0.0) : range(constant) {}
    Term(Nodes& list, Node node);

    bool isConstant() const { return nodes == nullptr; }

    Nodes* nodes = nullptr;
    int index = -1;
    Interval range;
    bool mayCancel = false; ///< Whether cancellation in floats can take it out of its range, as towards 0.
};

/// The nodes that the result needs. The last is the result.
Nodes finish(const Term& result);

/// Narrows a term's range to what its maker knows and interval arithmetic cannot tell.
Term assume(Term term, const Interval& range);

// All of these give a finite result for any arguments.

Term operator+(const Term& a, const Term& b);
Term operator-(const Term& a, const Term& b);
Term operator*(const Term& a, const Term& b);
Term operator/(const Term& a, const Term& divisor); ///< 0 if the divisor is within 1e-18 of 0.
Term min(const Term& a, const Term& b);
Term max(const Term& a, const Term& b);
Term abs(const Term& a);
Term sqrt(const Term& a); ///< 0 below 0.
Term floor(const Term& a);
Term sinTurns(const Term& a);
Term exp(const Term& a);
Term log(const Term& a); ///< That of 1e-18 below it.
Term lattice(const Term& a);
Term ifLess(const Term& a, const Term& b, const Term& yes, const Term& no);

/// `yes` where the condition is not 0.
Term choose(const Term& condition, const Term& yes, const Term& no);

inline Term clamp(const Term& a, const Term& low, const Term& high) { return min(max(a, low), high); }

} // namespace osgParticleLesson::terms
