#include "formula/Formula.h"

#include "base/GrowTo.h"
#include "base/Text.h"
#include "formula/Functions.h"

#include <osg/Math>

#include <utility>

namespace osgParticleLesson {

class Formula::Lowering {
public:
    using Term = terms::Term;
    using Primitive = terms::Primitive;
    using Variation = PropertyInfo::Variation;

    Lowering(Formula& formula, const FormulaScope& scope) : _formula(formula), _scope(scope) {}

    /// Throws a FormulaError.
    Term lower(const Scalar& scalar) {
        constexpr std::size_t mostNodes = 20000;
        if (++_terms > Scalar::mostTerms)
            throw FormulaError{"the formula is too long; allowed: " + std::to_string(Scalar::mostTerms) + " terms"};
        if (_nodes.size() > mostNodes)
            throw FormulaError{"the formula takes too many operations; use fewer of noise() and curve()"};
        switch (scalar.source) {
        case Scalar::Source::Constant: return checked(scalar.low);
        case Scalar::Source::Random:
        case Scalar::Source::Integer: return lowerRange(scalar);
        case Scalar::Source::Curve: return lowerPoints(scalar);
        case Scalar::Source::Name: return lowerName(scalar.name);
        case Scalar::Source::Function: break;
        }
        if (const std::string why = checkCall(scalar.name, scalar.arguments.size()); !why.empty())
            throw FormulaError{why, scalar.name};
        std::vector<Term> arguments;
        for (const Scalar& each : scalar.arguments) arguments.push_back(lower(each));
        const bool isArithmetic =
            scalar.name.size() == 1 && std::string_view("+-*/").find(scalar.name[0]) != std::string_view::npos;
        if (!isArithmetic || (scalar.name == "/" && arguments[1].range.contains(0.0))) _formula._isRangeTight = false;
        return call(scalar.name, std::move(arguments));
    }

private:
    static double checked(double number) {
        if (!(std::abs(number) <= terms::largest))
            throw FormulaError{cite(formatNumber(number)) + " is not a finite number within 1e18"};
        return number;
    }

    void note(Variation variation, const std::string& name) {
        if (variation <= _formula._variation) return;
        _formula._variation = variation;
        _formula._mostVarying = name;
    }

    Term call(const std::string& name, std::vector<Term> arguments) {
        const FormulaFunction& function = *findFunction(name);
        if (function.isRandom) {
            note(Variation::Birth, name);
            arguments.insert(arguments.begin(), Term(_nodes, {Primitive::Chance, {0.0, 1.0}, _chances++}));
        }
        return function.lower(arguments);
    }

    Term lowerRange(const Scalar& range) {
        // A float holds every integer up to twice this exactly.
        constexpr double largestInteger = 1 << 23;
        const bool isInteger = range.source == Scalar::Source::Integer;
        const char* const name = isInteger ? "integer" : "random";
        if (checked(range.low) > checked(range.high)) throw FormulaError{"a range must give its lower end first", name};
        const bool isWhole = std::floor(range.low) == range.low && std::floor(range.high) == range.high;
        if (isInteger && (!isWhole || Interval(range.low, range.high).magnitude() > largestInteger))
            throw FormulaError{"integer() needs whole numbers within " + formatNumber(largestInteger), name};
        return call(name, {range.low, range.high});
    }

    Term lowerPoints(const Scalar& curve) {
        if (curve.points.empty() || curve.points.size() > Scalar::mostPoints)
            throw FormulaError{"a curve needs 1 to " + std::to_string(Scalar::mostPoints) + " points"};
        const bool wasTight = _formula._isRangeTight;
        const Term position = lower(axisOf(curve));
        _formula._isRangeTight = wasTight && curve.arguments.size() <= 1;
        std::vector<double> positions;
        std::vector<Term> values;
        for (std::size_t index = 0; index < curve.points.size(); ++index) {
            positions.push_back(checked(curve.points[index].x()));
            if (index > 0 && positions[index] < positions[index - 1])
                throw FormulaError{"a curve's positions must rise"};
            values.push_back(curve.arguments.size() > 1 ? lower(valueOfPoint(curve, index))
                                                        : checked(curve.points[index].y()));
        }
        return lowerCurve(position, positions, values, curve.isSmooth);
    }

    Term lowerName(const std::string& name) {
        if (const auto known = _named.find(name); known != _named.end()) {
            _formula._isRangeTight = false;
            return known->second;
        }
        if (const int index = indexOfName(_scope.parameters, name); index >= 0) {
            note(Variation::Parameters, name);
            const Parameter& declared = _scope.parameters[index];
            return _named[name] = Term(_nodes, {Primitive::Parameter, {declared.minimum, declared.maximum}, index});
        }
        if (const auto value = _scope.values.find(name); value != _scope.values.end()) {
            note(Variation::Birth, name);
            _formula._isRangeTight = false;
            return _named[name] = Term(_nodes, {Primitive::Value, value->second, 0, name});
        }
        if (const std::optional<FormulaInput> input = findInput(name)) {
            note(infoOf(*input).variation, infoOf(*input).name);
            _formula._isRangeTight = _formula._isRangeTight && input == FormulaInput::Life;
            return _named[name] = Term(_nodes, {Primitive::Input, infoOf(*input).range, static_cast<int>(*input)});
        }
        if (name == "pi") return osg::PI;
        throw FormulaError{describeUnknown("name", name, _scope.namesFor(Variation::View)), name};
    }

    Formula& _formula;
    const FormulaScope& _scope;
    terms::Nodes _nodes;
    std::map<std::string, Term> _named;
    std::size_t _terms = 0;
    int _chances = 0;
};

Formula::Formula(const Scalar& scalar, const FormulaScope& scope, const Interval& limits) {
    Lowering lowering(*this, scope);
    terms::Term result = [&] {
        try {
            return lowering.lower(scalar);
        } catch (const FormulaError& error) {
            _error = error;
            return terms::Term();
        }
    }();
    _freeRange = result.range;
    if (result.range.low < limits.low) result = terms::max(result, limits.low);
    if (result.range.high > limits.high) result = terms::min(result, limits.high);
    _nodes = terms::finish(result);
}

namespace {

/// `leaf(node)` gives what has no arguments, and `combine(node, arguments)` the rest.
template <typename Number, typename Leaf, typename Combine>
Number evaluateNodes(const terms::Nodes& nodes, const Leaf& leaf, const Combine& combine) {
    thread_local std::vector<Number> kept;
    growTo(kept, nodes.size());
    Number* const results = kept.data();
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        const terms::Node& node = nodes[index];
        std::array<Number, 4> arguments{};
        for (std::size_t which = 0; which < arguments.size() && node.arguments[which] >= 0; ++which)
            arguments[which] = results[node.arguments[which]];
        results[index] = node.arguments[0] < 0 ? leaf(node) : combine(node, arguments);
    }
    return results[nodes.size() - 1];
}

bool readsTime(const Scalar& scalar, const FormulaScope& scope) {
    return anyName(scalar, [&](const std::string& name) { return scope.inputOf(name) == FormulaInput::Time; });
}

bool readsParameters(const Scalar& scalar, const FormulaScope& scope) {
    return anyName(scalar, [&](const std::string& name) { return indexOfName(scope.parameters, name) >= 0; });
}

/// Multiplies `ofTime` by the factors of a product that read only the time, and `rest` by the others.
void sortFactors(const Scalar& product, bool divides, const FormulaScope& scope, Scalar& ofTime, Scalar& rest) {
    if (product.name == "*" || product.name == "/") {
        sortFactors(product.arguments[0], divides, scope, ofTime, rest);
        return sortFactors(product.arguments[1], divides != (product.name == "/"), scope, ofTime, rest);
    }
    Scalar& own = readsTime(product, scope) && !readsParameters(product, scope) ? ofTime : rest;
    own = divides ? own / product : own == 1.0 ? product : own * product;
}

/// Replaces the one part that reads the time, and returns whether the rest is linear in it.
bool replaceTime(Scalar& scalar, const FormulaScope& scope, std::optional<Scalar>& ofTime) {
    if (!readsTime(scalar, scope)) return true;
    if (!readsParameters(scalar, scope))
        return !std::exchange(ofTime, std::exchange(scalar, Scalar::parameter(infoOf(FormulaInput::Time).fullName)));
    if (scalar.name == "*" || scalar.name == "/") {
        Scalar timeFactors = 1.0;
        Scalar rest = 1.0;
        sortFactors(scalar, false, scope, timeFactors, rest);
        if (!timeFactors.isConstant()) scalar = rest * timeFactors;
    }
    const bool isLinear = scalar.name == "+" || scalar.name == "-" || scalar.name == "*" ||
                          (scalar.name == "/" && !readsTime(scalar.arguments.back(), scope));
    return isLinear && std::all_of(scalar.arguments.begin(), scalar.arguments.end(),
                                   [&](Scalar& each) { return replaceTime(each, scope, ofTime); });
}

} // namespace

Interval Formula::rangeFor(Span<const double> parameters) const {
    const auto leaf = [&](const terms::Node& node) {
        return node.primitive == terms::Primitive::Parameter ? Interval(parameters[node.index]) : node.range;
    };
    return evaluateNodes<Interval>(_nodes, leaf, [](const terms::Node& node, const std::array<Interval, 4>& arguments) {
        return heldWithin(terms::rangeOf(node, arguments), node.range);
    });
}

double Formula::evaluate(Span<const double> parameters, double time) const {
    if (_nodes.back().primitive == terms::Primitive::Constant) return range().low;
    const auto leaf = [&](const terms::Node& node) {
        if (node.primitive == terms::Primitive::Constant) return node.range.low;
        if (node.primitive == terms::Primitive::Parameter) return parameters[node.index];
        return node.primitive == terms::Primitive::Input && node.index == static_cast<int>(FormulaInput::Time) ? time
                                                                                                               : 0.0;
    };
    return evaluateNodes<double>(_nodes, leaf, [](const terms::Node& node, const std::array<double, 4>& arguments) {
        return terms::resultOf(node.primitive, arguments);
    });
}

double roughValueOf(const Scalar& scalar) {
    if (scalar.isConstant()) return scalar.low;
    const auto standIn = [](const std::string& name) {
        return name == "pi" || (findInput(name) && !isName(name)) ? Scalar::parameter(name) : Scalar(1.0);
    };
    return Formula(substitute(scalar, standIn), {}).evaluate({});
}

std::optional<TimeSplit> splitOffTime(const Scalar& scalar, const FormulaScope& scope) {
    TimeSplit split{scalar, {}};
    return replaceTime(split.linear, scope, split.ofTime) ? std::optional(split) : std::nullopt;
}

} // namespace osgParticleLesson
