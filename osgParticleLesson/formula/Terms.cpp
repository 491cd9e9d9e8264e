#include "formula/Terms.h"

#include "base/Hash.h"
#include "base/PortableMath.h"

namespace osgParticleLesson::terms {
namespace {

Term makeTerm(Primitive primitive, const std::vector<Term>& arguments) {
    const auto varying = std::find_if(arguments.begin(), arguments.end(), [](const Term& each) { return each.nodes; });
    std::array<Interval, 4> ranges;
    std::transform(arguments.begin(), arguments.end(), ranges.begin(), [](const Term& each) { return each.range; });
    if (varying == arguments.end())
        return resultOf(primitive, {ranges[0].low, ranges[1].low, ranges[2].low, ranges[3].low});
    Nodes& nodes = *varying->nodes;
    Node node{primitive, {}};
    std::transform(arguments.begin(), arguments.end(), node.arguments.begin(), [&](const Term& each) {
        return each.nodes ? each.index : Term(nodes, {Primitive::Constant, each.range}).index;
    });
    node.range = rangeOf(node, ranges);
    Term result(nodes, node);
    const bool isSum = primitive == Primitive::Add || primitive == Primitive::Subtract;
    const Interval product = ranges[0] * ranges[1] * (primitive == Primitive::Add ? 1.0 : -1.0);
    result.mayCancel = (isSum && product.low < 0.0) ||
                       std::any_of(arguments.begin(), arguments.end(), [](const Term& each) { return each.mayCancel; });
    return result;
}

Term heldFinite(Term term) {
    if (term.range.low < -largest) term = max(term, -largest);
    return term.range.high > largest ? min(term, largest) : term;
}

bool isExactly(const Term& term, double number) { return term.isConstant() && term.range.low == number; }

} // namespace

double resultOf(Primitive primitive, const std::array<double, 4>& arguments) {
    const auto [a, b, c, d] = arguments;
    switch (primitive) {
    case Primitive::Add: return a + b;
    case Primitive::Subtract: return a - b;
    case Primitive::Multiply: return a * b;
    case Primitive::Divide: return a / b;
    case Primitive::Min: return std::min(a, b);
    case Primitive::Max: return std::max(a, b);
    case Primitive::Abs: return std::abs(a);
    case Primitive::Sqrt: return std::sqrt(a);
    case Primitive::Floor: return std::floor(a);
    case Primitive::Sine: return portable::sinTurns(a);
    case Primitive::Exp: return portable::exp(a);
    case Primitive::Log: return portable::log(a);
    case Primitive::Lattice: return fractionOf(hashMix(static_cast<std::uint32_t>(a) + 1) & ~0xFFU);
    case Primitive::IfLess: return a < b ? c : d;
    default: return 0.0;
    }
}

Interval rangeOf(const Node& node, const std::array<Interval, 4>& arguments) {
    const auto& [a, b, c, d] = arguments;
    switch (node.primitive) {
    case Primitive::Add: return a + b;
    case Primitive::Subtract: return a - b;
    case Primitive::Multiply: return node.arguments[0] == node.arguments[1] ? absolute(a) * absolute(a) : a * b;
    case Primitive::Divide:
        return b.contains(0.0) ? Interval::everything()
                               : hull(hull(a.low / b.low, a.low / b.high), hull(a.high / b.low, a.high / b.high));
    case Primitive::Abs: return absolute(a);
    case Primitive::Sine: return {-1.0, 1.0};
    case Primitive::Lattice: return {0.0, 1.0};
    case Primitive::IfLess: return a.high < b.low ? c : a.low >= b.high ? d : hull(c, d);
    default: // The others rise with their arguments.
        return {resultOf(node.primitive, {a.low, b.low, 0.0, 0.0}),
                resultOf(node.primitive, {a.high, b.high, 0.0, 0.0})};
    }
}

Term::Term(Nodes& list, Node node) : nodes(&list), index(static_cast<int>(list.size())), range(node.range) {
    list.push_back(std::move(node));
}

Nodes finish(const Term& result) {
    if (result.isConstant()) return {{Primitive::Constant, result.range}};
    const Nodes& all = *result.nodes;
    std::vector<bool> isNeeded(result.index + 1);
    isNeeded.back() = true;
    for (int index = result.index; index >= 0; --index)
        for (const int argument : all[index].arguments)
            if (isNeeded[index] && argument >= 0) isNeeded[argument] = true;
    Nodes kept;
    std::vector<int> renumbered(isNeeded.size());
    for (int index = 0; index <= result.index; ++index) {
        if (!isNeeded[index]) continue;
        renumbered[index] = static_cast<int>(kept.size());
        for (int& argument : kept.emplace_back(all[index]).arguments)
            if (argument >= 0) argument = renumbered[argument];
    }
    return kept;
}

Term assume(Term term, const Interval& range) {
    if (term.nodes) (*term.nodes)[term.index].range = term.range = heldWithin(term.range, range);
    return term;
}

Term operator+(const Term& a, const Term& b) {
    return isExactly(a, 0.0) ? b : isExactly(b, 0.0) ? a : heldFinite(makeTerm(Primitive::Add, {a, b}));
}

Term operator-(const Term& a, const Term& b) {
    return isExactly(b, 0.0) ? a : heldFinite(makeTerm(Primitive::Subtract, {a, b}));
}

Term operator*(const Term& a, const Term& b) {
    if (isExactly(a, 1.0) || isExactly(b, 0.0)) return b;
    if (isExactly(b, 1.0) || isExactly(a, 0.0)) return a;
    return heldFinite(makeTerm(Primitive::Multiply, {a, b}));
}

Term operator/(const Term& a, const Term& divisor) {
    const Term b = divisor.mayCancel ? clamp(divisor, divisor.range.low, divisor.range.high) : divisor;

    // A divisor that only rounding keeps from 0 may be 0 as a float.
    constexpr double safelyAboveZero = 1e-6;
    if (b.isConstant() ? b.range.magnitude() >= 1.0 / largest : absolute(b.range).low > safelyAboveZero)
        return heldFinite(makeTerm(Primitive::Divide, {a, b}));
    if (b.isConstant()) return 0.0;
    Term quotient = makeTerm(Primitive::Divide, {a, b});
    if (a.range.low >= 0.0 && b.range.low >= 0.0 && !a.mayCancel)
        quotient = assume(quotient, {0.0, Interval::everything().high});
    return heldFinite(ifLess(abs(b), 1.0 / largest, 0.0, quotient));
}

Term min(const Term& a, const Term& b) { return makeTerm(Primitive::Min, {a, b}); }
Term max(const Term& a, const Term& b) { return makeTerm(Primitive::Max, {a, b}); }
Term abs(const Term& a) { return makeTerm(Primitive::Abs, {a}); }
Term sqrt(const Term& a) { return makeTerm(Primitive::Sqrt, {max(a, 0.0)}); }
Term floor(const Term& a) { return makeTerm(Primitive::Floor, {a}); }
Term sinTurns(const Term& a) { return makeTerm(Primitive::Sine, {a}); }
Term log(const Term& a) { return makeTerm(Primitive::Log, {max(a, 1.0 / largest)}); }
Term lattice(const Term& a) { return makeTerm(Primitive::Lattice, {a}); }

Term exp(const Term& a) {
    constexpr double mostPower = 41.0;
    return makeTerm(Primitive::Exp, {a.range.magnitude() > mostPower ? clamp(a, -mostPower, mostPower) : a});
}

Term ifLess(const Term& a, const Term& b, const Term& yes, const Term& no) {
    if (a.isConstant() && b.isConstant()) return a.range.low < b.range.low ? yes : no;
    return makeTerm(Primitive::IfLess, {a, b, yes, no});
}

Term choose(const Term& condition, const Term& yes, const Term& no) {
    return ifLess(0.0, condition.range.low < 0.0 ? abs(condition) : condition, yes, no);
}

} // namespace osgParticleLesson::terms
