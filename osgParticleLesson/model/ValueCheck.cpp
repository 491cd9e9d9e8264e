#include "model/ValueCheck.h"

#include "base/Text.h"
#include "model/Properties.h"

namespace osgParticleLesson {
namespace {

constexpr std::size_t mostColors = 64;

/// Why a field that varies by so much at most cannot vary by more.
std::string explainLimit(PropertyInfo::Variation allowed) {
    constexpr std::array<const char*, 5> reasons{
        "this field is fixed when the effect is compiled, so it takes plain numbers only",
        "this field is the same for all particles at all times, so it can read only parameters",
        "births are planned before there is a particle or a path, so this field can read only parameters and the time",
        "this field is worked out at birth, when a particle has no age and no camera sees it",
        "cameras never change the simulation, so only render modules can read it"};
    return reasons.at(static_cast<std::size_t>(allowed));
}

/// What may only perhaps leave the field's range is held within it as the effect runs.
FormulaError checkScalar(const Scalar& scalar, const PropertyInfo& info, const FormulaScope& scope) {
    const Formula formula(scalar, scope);
    if (formula.error() && !(scalar.isConstant() && std::isfinite(scalar.low))) return *formula.error();
    if (formula.variation() > info.variation)
        return {cite(formula.mostVarying()) + " cannot be used here: " + explainLimit(info.variation),
                formula.mostVarying()};
    const Interval range = scalar.isConstant() ? scalar.low : formula.freeRange();
    const bool isSummed = info.variation == PropertyInfo::Variation::Time && formula.variation() == info.variation;
    const std::optional<TimeSplit> split = isSummed ? splitOffTime(scalar, scope) : std::nullopt;
    if (isSummed && !split)
        return {"births are summed over time for seeking, so the time and parameters can meet only as a * f(time) + b",
                "time"};
    const bool isLow = range.low < info.minimum;
    const bool mayBeHeld = !formula.isRangeTight() && range.high >= info.minimum && range.low <= info.maximum &&
                           !(isLow && split && *split->ofTime != scalar);
    if ((isLow || range.high > info.maximum) && !mayBeHeld) {
        const std::string extreme = formatNumber(isLow ? range.low : range.high);
        return {(scalar.isConstant() ? extreme + " is" : "it can reach " + extreme + ", which is") +
                " out of range; allowed: " + formatNumber(info.minimum) + " to " + formatNumber(info.maximum) +
                (info.unit.empty() ? "" : " " + info.unit)};
    }
    if (info.type == PropertyInfo::Type::Integer && std::floor(range.low) != range.low)
        return {formatNumber(range.low) + " is not a whole number"};
    return {};
}

std::string checkCount(std::size_t count, const PropertyInfo& info) {
    const std::string found = ", not " + std::to_string(count);
    if (info.type == PropertyInfo::Type::Colors) {
        if (count > 0 && count % 4 == 0 && count <= 4 * mostColors) return {};
        return "it needs 4 numbers for each of 1 to " + std::to_string(mostColors) + " colours" + found;
    }
    if (info.type == PropertyInfo::Type::Numbers)
        return count >= 1 && count <= 4 ? "" : "it needs 1 to 4 numbers" + found;
    const std::size_t needed = info.defaultValue.numbers.size();
    if (count == needed) return {};
    return "it needs " + std::to_string(needed) + (needed == 1 ? " number" : " numbers") + found;
}

std::string checkText(const Value& value, const PropertyInfo& info) {
    if (!value.numbers.empty()) return "it needs text, not numbers";
    const std::vector<std::string> choices =
        info.type == PropertyInfo::Type::Flag ? std::vector<std::string>{"true", "false"} : info.choices;
    if (choices.empty() || std::find(choices.begin(), choices.end(), value.text) != choices.end()) return {};
    return describeUnknown("choice", value.text, choices);
}

} // namespace

FormulaError checkValue(const Value& value, const PropertyInfo& info, const FormulaScope& scope) {
    if (value.geometry && info.type != PropertyInfo::Type::Mesh) return {"it does not take a geometry"};
    if (!property::holdsNumbers(info)) return {checkText(value, info)};
    if (!value.text.empty()) return {"it needs numbers, not the text " + cite(value.text)};
    if (std::string why = checkCount(value.numbers.size(), info); !why.empty()) return {why};
    for (const Scalar& scalar : value.numbers)
        if (FormulaError error = checkScalar(scalar, info, scope); !error.why.empty()) return error;
    return {};
}

} // namespace osgParticleLesson
