#include "formula/Names.h"

#include "base/Text.h"

#include <algorithm>

namespace osgParticleLesson {
namespace {

/// In the order of Scalar::Axis.
constexpr std::array<FormulaInput, 3> axisInputs{FormulaInput::Life, FormulaInput::Time, FormulaInput::Speed};

} // namespace

const std::array<InputInfo, static_cast<std::size_t>(FormulaInput::Count)>& formulaInputs() {
    using Variation = PropertyInfo::Variation;
    static const Interval positive(0.0, 1e9);
    static const Interval any(-1e9, 1e9);
    static const std::array<InputInfo, static_cast<std::size_t>(FormulaInput::Count)> all{
        {{"time", "effect.time", Variation::Time, positive},
         {"emitter.speed", "emitter.speed", Variation::Birth, positive},
         {"emitter.height", "emitter.height", Variation::Birth, any},
         {"age", "particle.age", Variation::Life, positive},
         {"life", "particle.life", Variation::Life, {0.0, 1.0}},
         {"lifetime", "particle.lifetime", Variation::Birth, positive},
         {"speed", "particle.speed", Variation::Birth, positive},
         {"size", "particle.size", Variation::Birth, positive},
         {"height", "particle.height", Variation::Birth, any},
         {"position.x", "particle.position.x", Variation::Birth, any},
         {"position.y", "particle.position.y", Variation::Birth, any},
         {"position.z", "particle.position.z", Variation::Birth, any},
         {"velocity.x", "particle.velocity.x", Variation::Birth, any},
         {"velocity.y", "particle.velocity.y", Variation::Birth, any},
         {"velocity.z", "particle.velocity.z", Variation::Birth, any},
         {"distance", "view.distance", Variation::View, positive},
         {"pixels", "view.pixels", Variation::View, positive}}};
    return all;
}

std::optional<FormulaInput> findInput(std::string_view name) {
    for (std::size_t index = 0; index < formulaInputs().size(); ++index)
        if (name == formulaInputs()[index].name || name == formulaInputs()[index].fullName)
            return static_cast<FormulaInput>(index);
    return std::nullopt;
}

std::optional<FormulaInput> FormulaScope::inputOf(const std::string& name) const {
    return indexOfName(parameters, name) >= 0 || values.count(name) > 0 ? std::nullopt : findInput(name);
}

std::vector<std::string> FormulaScope::namesFor(PropertyInfo::Variation variation) const {
    std::vector<std::string> names;
    if (variation >= PropertyInfo::Variation::Parameters) names = namesOf(parameters);
    for (const auto& [name, range] : values)
        if (variation >= PropertyInfo::Variation::Birth) names.push_back(name);
    for (const InputInfo& input : formulaInputs())
        if (variation >= input.variation) names.emplace_back(inputOf(input.name) ? input.name : input.fullName);
    names.emplace_back("pi");
    return names;
}

Scalar axisOf(const Scalar& curve) {
    if (curve.axis == Scalar::Axis::Formula) return curve.arguments.empty() ? Scalar() : curve.arguments[0];
    return Scalar::parameter(infoOf(axisInputs.at(static_cast<std::size_t>(curve.axis))).fullName);
}

Scalar makeCurve(const Scalar& like, Scalar axis, std::vector<Scalar> values) {
    Scalar curve = Scalar::curve(Scalar::Axis::Formula, like.points);
    curve.isSmooth = like.isSmooth;
    const bool isPlain =
        std::all_of(values.begin(), values.end(), [](const Scalar& each) { return each.isConstant(); });
    for (std::size_t index = 0; index < values.size(); ++index)
        curve.points[index].y() = isPlain ? values[index].low : 0.0;
    for (std::size_t index = 0; isPlain && index < axisInputs.size(); ++index)
        if (axis.source == Scalar::Source::Name && axis.name == infoOf(axisInputs[index]).fullName) {
            curve.axis = static_cast<Scalar::Axis>(index);
            return curve;
        }
    if (!isPlain) curve.arguments = std::move(values);
    curve.arguments.insert(curve.arguments.begin(), std::move(axis));
    return curve;
}

bool anyName(const Scalar& formula, const std::function<bool(const std::string&)>& matches) {
    if (formula.source == Scalar::Source::Name) return matches(formula.name);
    if (formula.source == Scalar::Source::Curve && formula.axis != Scalar::Axis::Formula)
        return matches(axisOf(formula).name);
    return std::any_of(formula.arguments.begin(), formula.arguments.end(),
                       [&](const Scalar& each) { return anyName(each, matches); });
}

bool anyName(const Configurable& object, const std::function<bool(const std::string&)>& matches) {
    for (const auto& [field, value] : object.getValues())
        for (const Scalar& number : value.numbers)
            if (anyName(number, matches)) return true;
    return false;
}

Scalar substitute(const Scalar& formula, const std::function<Scalar(const std::string&)>& replace) {
    if (formula.source == Scalar::Source::Name) return replace(formula.name);
    std::vector<Scalar> parts;
    if (formula.source == Scalar::Source::Curve) {
        for (std::size_t index = 0; index < formula.points.size(); ++index)
            parts.push_back(substitute(valueOfPoint(formula, index), replace));
        return makeCurve(formula, substitute(axisOf(formula), replace), std::move(parts));
    }
    for (const Scalar& each : formula.arguments) parts.push_back(substitute(each, replace));
    if (formula.source != Scalar::Source::Function) return formula;

    // A range of plain numbers has stricter rules than the formula that has become it.
    Scalar result = Scalar::function(formula.name, std::move(parts));
    if (result.source == Scalar::Source::Random && result.low > result.high) std::swap(result.low, result.high);
    if (result.source != Scalar::Source::Integer) return result;
    result.low = std::floor(result.low + 0.5);
    result.high = std::max(std::floor(result.high + 0.5), result.low);
    return result;
}

void substitute(Configurable& object, const std::function<Scalar(const std::string&)>& replace) {
    for (auto [field, value] : std::map(object.getValues())) {
        for (Scalar& number : value.numbers) number = substitute(number, replace);
        object.set(field, std::move(value));
    }
}

} // namespace osgParticleLesson
