#include "formula/Functions.h"

#include "base/Text.h"

#include <osg/Math>

#include <map>
#include <numeric>

namespace osgParticleLesson::terms {
namespace {

using Arguments = FormulaFunction::Arguments;

constexpr double turnsPerRadian = 0.159154943091895336;

/// The clamp also tells the range to the analysis of kernels.
Term fractionalPart(const Term& x) { return clamp(x - floor(x), 0.0, 1.0); }

Term truthOf(const Term& x) { return choose(x, 1.0, 0.0); }
Term cosTurns(const Term& x) { return sinTurns(x + 0.25); }
Term eased(const Term& share) { return assume(share * share * (3.0 - 2.0 * share), {0.0, 1.0}); }

/// It is 0 so near a pole that rounding would decide its size and its sign.
Term tangentOf(const Term& turns) {
    const Term cosine = cosTurns(turns);
    return sinTurns(turns) / ifLess(abs(cosine), 1e-5, 0.0, cosine);
}

Term mixed(const Term& from, const Term& to, const Term& share) {
    const Term result = from + (to - from) * share;
    const bool isNew = result.index != from.index && result.index != to.index && result.index != share.index;
    return isNew && share.range.low >= 0.0 && share.range.high <= 1.0 ? assume(result, hull(from.range, to.range))
                                                                      : result;
}

/// A base that is not above 0 gives 0, unless the exponent is a small whole number.
Term raised(const Term& base, const Term& exponent) {
    constexpr double mostFactors = 16.0;
    const double whole = exponent.range.low;
    if (!exponent.isConstant() || whole != std::floor(whole) || std::abs(whole) > mostFactors)
        return ifLess(0.0, base, exp(exponent * log(base)), choose(exponent, 0.0, 1.0));
    Term product = 1.0;
    Term square = base;
    for (auto bits = static_cast<unsigned int>(std::abs(whole)); bits != 0; bits /= 2, square = square * square)
        if (bits % 2 != 0) product = product * square;
    return whole < 0.0 ? 1.0 / product : product;
}

/// The polynomial is 4.4.49 of Abramowitz and Stegun.
Term angleOf(const Term& y, const Term& x) {
    const Term ratio = min(min(abs(x), abs(y)) / max(abs(x), abs(y)), 1.0);
    Term sum = 0.0028662257;
    for (const double factor :
         {-0.0161657367, 0.0429096138, -0.0752896400, 0.1065626393, -0.1420889944, 0.1999355085, -0.3333314528, 1.0})
        sum = sum * (ratio * ratio) + factor;
    const Term inOctant = clamp(sum * ratio, 0.0, osg::PI_4);
    const Term inQuadrant = ifLess(abs(x), abs(y), osg::PI_2 - inOctant, inOctant);
    const Term inHalf = ifLess(x, 0.0, osg::PI - inQuadrant, inQuadrant);
    return ifLess(y, 0.0, 0.0 - inHalf, inHalf);
}

/// Value noise. The cells of all axes share 24 bits, so with three axes it repeats after 256.
Term noiseAt(const Arguments& place) {
    const double period = 1U << 24U / place.size();
    std::vector<Term> corners{0.0};
    for (const Term& along : place) {
        const Term cell = floor(along) - floor(along * (1.0 / period)) * period;
        const Term next = ifLess(cell, period - 1.0, cell + 1.0, 0.0);
        std::vector<Term> doubled;
        for (const Term& corner : corners)
            for (const Term& own : {cell, next}) doubled.push_back(corner * period + own);
        corners = std::move(doubled);
    }
    for (Term& corner : corners) corner = lattice(clamp(corner, 0.0, (1U << 24U) - 1U));
    for (auto along = place.rbegin(); along != place.rend(); ++along) {
        const Term share = eased(fractionalPart(*along));
        for (std::size_t index = 0; index < corners.size() / 2; ++index)
            corners[index] = mixed(corners[2 * index], corners[2 * index + 1], share);
        corners.resize(corners.size() / 2);
    }
    return clamp(corners[0] * 2.0 - 1.0, -1.0, 1.0);
}

template <typename... Count> constexpr std::uint32_t taking(Count... counts) { return ((1U << counts) | ...); }

constexpr std::uint32_t twoToEight = taking(2U, 3U, 4U, 5U, 6U, 7U, 8U);

const std::vector<FormulaFunction>& allFunctions() {
    using A = const Arguments&;
    constexpr std::uint32_t one = taking(1U);
    constexpr std::uint32_t two = taking(2U);
    constexpr std::uint32_t three = taking(3U);
    static const std::vector<FormulaFunction> all{
        {"+", two, [](A a) { return a[0] + a[1]; }},
        {"-", one | two, [](A a) { return a.size() == 1 ? 0.0 - a[0] : a[0] - a[1]; }},
        {"*", two, [](A a) { return a[0] * a[1]; }},
        {"/", two, [](A a) { return a[0] / a[1]; }},
        {"^", two, [](A a) { return raised(a[0], a[1]); }},
        {"<", two, [](A a) { return ifLess(a[0], a[1], 1.0, 0.0); }},
        {">", two, [](A a) { return ifLess(a[1], a[0], 1.0, 0.0); }},
        {"<=", two, [](A a) { return ifLess(a[1], a[0], 0.0, 1.0); }},
        {">=", two, [](A a) { return ifLess(a[0], a[1], 0.0, 1.0); }},
        {"==", two, [](A a) { return choose(a[0] - a[1], 0.0, 1.0); }},
        {"!=", two, [](A a) { return truthOf(a[0] - a[1]); }},
        {"&&", two, [](A a) { return choose(a[0], truthOf(a[1]), 0.0); }},
        {"||", two, [](A a) { return choose(a[0], 1.0, truthOf(a[1])); }},
        {"!", one, [](A a) { return choose(a[0], 0.0, 1.0); }},
        {"if", three, [](A a) { return choose(a[0], a[1], a[2]); }},
        {"random", taking(0U, 2U), [](A a) { return a.size() == 1 ? a[0] : mixed(a[1], a[2], a[0]); }, true},
        {"integer", two,
         [](A a) {
             const Term whole = floor(a[1] + 0.5) + floor(a[0] * max(floor(a[2] + 0.5) - floor(a[1] + 0.5) + 1.0, 0.0));
             return assume(whole, hull(floor(a[1] + 0.5).range, floor(a[2] + 0.5).range));
         },
         true},
        {"noise", taking(1U, 2U, 3U), noiseAt},
        {"min", twoToEight, [](A a) { return std::accumulate(a.begin() + 1, a.end(), a[0], terms::min); }},
        {"max", twoToEight, [](A a) { return std::accumulate(a.begin() + 1, a.end(), a[0], terms::max); }},
        {"clamp", three, [](A a) { return clamp(a[0], a[1], a[2]); }},
        {"mix", three, [](A a) { return mixed(a[0], a[1], a[2]); }},
        {"step", two, [](A a) { return ifLess(a[1], a[0], 0.0, 1.0); }},
        {"smoothstep", three, [](A a) { return eased(clamp((a[2] - a[0]) / (a[1] - a[0]), 0.0, 1.0)); }},
        {"abs", one, [](A a) { return abs(a[0]); }},
        {"sign", one, [](A a) { return ifLess(a[0], 0.0, -1.0, truthOf(a[0])); }},
        {"floor", one, [](A a) { return floor(a[0]); }},
        {"ceil", one, [](A a) { return 0.0 - floor(0.0 - a[0]); }},
        {"round", one, [](A a) { return floor(a[0] + 0.5); }},
        {"fract", one, [](A a) { return fractionalPart(a[0]); }},
        {"mod", two, [](A a) { return clamp(a[0] - floor(a[0] / a[1]) * a[1], min(a[1], 0.0), max(a[1], 0.0)); }},
        {"sqrt", one, [](A a) { return sqrt(a[0]); }},
        {"pow", two, [](A a) { return raised(a[0], a[1]); }},
        {"exp", one, [](A a) { return exp(a[0]); }},
        {"log", one, [](A a) { return log(a[0]); }},
        {"length", two | three, [](A a) { return sqrt(std::inner_product(a.begin(), a.end(), a.begin(), Term())); }},
        {"sin", one, [](A a) { return sinTurns(a[0] * turnsPerRadian); }},
        {"cos", one, [](A a) { return cosTurns(a[0] * turnsPerRadian); }},
        {"tan", one, [](A a) { return tangentOf(a[0] * turnsPerRadian); }},
        {"asin", one, [](A a) { return angleOf(a[0], sqrt(1.0 - a[0] * a[0])); }},
        {"acos", one, [](A a) { return angleOf(sqrt(1.0 - a[0] * a[0]), a[0]); }},
        {"atan", one, [](A a) { return angleOf(a[0], 1.0); }},
        {"atan2", two, [](A a) { return angleOf(a[0], a[1]); }},
        {"radians", one, [](A a) { return a[0] * (osg::PI / 180.0); }},
        {"degrees", one, [](A a) { return a[0] * (180.0 / osg::PI); }}};
    return all;
}

/// The slope of a monotone cubic at a point, from those of the lines before and after it: their harmonic mean, or 0 at
/// a peak. So the curve never overshoots.
Term slopeBetween(const Term& before, const Term& after) {
    return (before * abs(after) + abs(before) * after) / (abs(before) + abs(after));
}

} // namespace
} // namespace osgParticleLesson::terms

namespace osgParticleLesson {

const FormulaFunction* findFunction(std::string_view name) {
    const int index = indexOfName(terms::allFunctions(), name);
    return index < 0 ? nullptr : &terms::allFunctions()[index];
}

const std::vector<std::string>& functionNames() {
    static const std::vector<std::string> names = [] {
        std::vector<std::string> all{"curve", "gradient"};
        for (const FormulaFunction& each : terms::allFunctions())
            if (isName(each.name)) all.push_back(each.name);
        return all;
    }();
    return names;
}

std::string checkCall(const std::string& name, std::size_t count) {
    const FormulaFunction* const function = findFunction(name);
    static const std::map<std::string, std::string> ofOtherTools{
        {"lerp", "mix(a b share)"}, {"saturate", "clamp(x 0 1)"}, {"select", "if(c a b)"}, {"rand", "random(a b)"}};
    if (ofOtherTools.count(name) > 0) return "unknown function " + cite(name) + "; write " + ofOtherTools.at(name);
    if (!function) return describeUnknown("function", name, functionNames());
    if (function->takes(count)) return {};
    std::vector<std::string> counts;
    for (std::size_t each = 0; function->argumentCounts >> each != 0; ++each)
        if (function->takes(each)) counts.push_back(std::to_string(each));
    return cite(name) + " takes " + listAlternatives(counts) + (counts.back() == "1" ? " number" : " numbers") +
           ", not " + std::to_string(count);
}

terms::Term lowerCurve(const terms::Term& position, const std::vector<double>& positions,
                       const std::vector<terms::Term>& values, bool isSmooth) {
    using terms::Term;

    // Where two points share a position, it jumps within this distance.
    constexpr double narrowestSegment = 1e-6;
    const auto widthOf = [&](std::size_t end) {
        return std::max(positions[end] - positions[end - 1], narrowestSegment);
    };
    const auto slopeAt = [&](std::size_t point) {
        if (point == 0 || point + 1 == values.size()) return Term();
        return terms::slopeBetween((values[point] - values[point - 1]) / widthOf(point),
                                   (values[point + 1] - values[point]) / widthOf(point + 1));
    };
    Term result = values[0];
    Term least = result;
    Term most = result;
    for (std::size_t end = 1; end < values.size(); ++end) {
        const Term share = terms::clamp((position - positions[end - 1]) * (1.0 / widthOf(end)), 0.0, 1.0);
        const Term rise = values[end] - values[end - 1];
        const Term first = isSmooth ? slopeAt(end - 1) * widthOf(end) : Term();
        const Term last = isSmooth ? slopeAt(end) * widthOf(end) : Term();
        result =
            result +
            share * (isSmooth ? first + share * (3.0 * rise - 2.0 * first - last + share * (first + last - 2.0 * rise))
                              : rise);
        least = min(least, values[end]);
        most = max(most, values[end]);
    }
    return isSmooth ? terms::clamp(result, least, most) : assume(result, hull(least.range, most.range));
}

} // namespace osgParticleLesson
