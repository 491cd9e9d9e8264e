#include "model/ValueCheck.h"

#include "base/Interval.h"
#include "base/Text.h"
#include "model/Notation.h"
#include "model/Properties.h"

namespace osgParticleLesson {
namespace {

constexpr std::size_t mostColors = 64;
/// A float holds every integer up to 2^24 exactly, which is twice this.
constexpr double largestRandomInteger = 1 << 23;

std::string checkVariation(const Scalar& scalar, PropertyInfo::Variation allowed) {
    using Variation = PropertyInfo::Variation;
    Variation needed = scalar.isConstant() ? Variation::Fixed : Variation::Parameters;
    if (scalar.source != Scalar::Source::Constant) needed = Variation::Birth;
    if (scalar.source == Scalar::Source::Curve && scalar.axis == Scalar::Axis::Time) needed = Variation::Time;
    if (scalar.source == Scalar::Source::Curve && scalar.axis == Scalar::Axis::Life) needed = Variation::Life;
    if (isOverParameter(scalar)) needed = Variation::Parameters;
    if (needed <= allowed) return {};
    const std::vector<std::string> kinds{"a plain number", "a parameter", "a curve over time",
                                         "a random range or a curve over speed"};
    return cite(Value(scalar).toString()) + " cannot be used here; allowed: " +
           listAlternatives({kinds.begin(), kinds.begin() + static_cast<int>(allowed) + 1});
}

bool isBounded(double number) { return std::abs(number) <= 1e12; }

std::string checkCurve(const std::vector<osg::Vec2d>& points, Interval& range) {
    if (points.empty() || points.size() > Scalar::mostPoints)
        return "a curve needs 1 to " + std::to_string(Scalar::mostPoints) + " points";
    range = points[0].y();
    for (std::size_t index = 0; index < points.size(); ++index) {
        if (!isBounded(points[index].x()) || !isBounded(points[index].y()))
            return "a curve's points must be finite numbers within 1e12";
        if (index > 0 && points[index].x() < points[index - 1].x()) return "a curve's positions must rise";
        range = hull(range, points[index].y());
    }
    return {};
}

std::string checkSource(const Scalar& scalar, Interval& range) {
    if (scalar.source == Scalar::Source::Curve) return checkCurve(scalar.points, range);
    range = {scalar.low, scalar.source == Scalar::Source::Constant ? scalar.low : scalar.high};
    if (scalar.isConstant() && std::isfinite(scalar.low)) return {};
    if (!isBounded(range.low) || !isBounded(range.high))
        return cite(Value(scalar).toString()) + " is not a finite number within 1e12";
    if (range.low > range.high) return "a range must give its lower end first";
    const bool whole = std::floor(range.low) == range.low && std::floor(range.high) == range.high;
    if (scalar.source == Scalar::Source::Integer && (!whole || range.magnitude() > largestRandomInteger))
        return "integer() needs whole numbers within " + formatNumber(largestRandomInteger);
    return {};
}

std::string applyParameters(const Scalar& scalar, const std::vector<Parameter>& parameters, Interval& range) {
    if (isOverParameter(scalar) && indexOfName(parameters, scalar.offset) < 0) {
        std::vector<std::string> allowed = namesOf(parameters);
        allowed.insert(allowed.begin(), axisNames.begin(), axisNames.end());
        return describeUnknown("axis", scalar.offset, allowed);
    }
    if (isOverParameter(scalar) && std::count(axisNames.begin(), axisNames.end(), scalar.offset) > 0)
        return "a curve cannot run over a parameter that has an axis's name, such as " + cite(scalar.offset);
    for (const std::string* name : {&scalar.factor, &scalar.offset}) {
        if (name->empty() || (name == &scalar.offset && isOverParameter(scalar))) continue;
        const int index = indexOfName(parameters, *name);
        if (index < 0)
            return parameters.empty() ? cite(*name) + " is neither a number nor a declared parameter"
                                      : describeUnknown("parameter", *name, namesOf(parameters));
        const Interval limits(parameters[index].minimum, parameters[index].maximum);
        if (name == &scalar.offset) range = range + limits;
        else if (!scalar.divides) range = range * limits;
        else if (limits.contains(0.0)) return "it is divided by " + cite(*name) + ", whose range must then exclude 0";
        else range = range / limits;
    }
    return {};
}

std::string checkScalar(const Scalar& scalar, const PropertyInfo& info, const std::vector<Parameter>& parameters) {
    Interval range;
    if (std::string why = checkVariation(scalar, info.variation); !why.empty()) return why;
    if (std::string why = checkSource(scalar, range); !why.empty()) return why;
    if (!isBounded(scalar.scale)) return "its scale must be a finite number within 1e12";
    range = range * scalar.scale;
    if (std::string why = applyParameters(scalar, parameters, range); !why.empty()) return why;
    if (range.low < info.minimum || range.high > info.maximum) {
        const std::string extreme = formatNumber(range.low < info.minimum ? range.low : range.high);
        return (scalar.isConstant() ? extreme + " is" : "it can reach " + extreme + ", which is") +
               " out of range; allowed: " + formatNumber(info.minimum) + " to " + formatNumber(info.maximum) +
               (info.unit.empty() ? "" : " " + info.unit);
    }
    if (info.type == PropertyInfo::Type::Integer && std::floor(range.low) != range.low)
        return formatNumber(range.low) + " is not a whole number";
    return {};
}

std::string checkCount(std::size_t count, const PropertyInfo& info) {
    const std::string found = ", not " + std::to_string(count);
    if (info.type == PropertyInfo::Type::Colors) {
        if (count > 0 && count % 4 == 0 && count <= 4 * mostColors) return {};
        return "it needs 4 numbers for each of 1 to " + std::to_string(mostColors) + " colours" + found;
    }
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

std::string checkValue(const Value& value, const PropertyInfo& info, const std::vector<Parameter>& parameters) {
    if (value.geometry && info.type != PropertyInfo::Type::Mesh) return "it does not take a geometry";
    if (!property::holdsNumbers(info)) return checkText(value, info);
    if (!value.text.empty()) return "it needs numbers, not the text " + cite(value.text);
    if (std::string why = checkCount(value.numbers.size(), info); !why.empty()) return why;
    for (const Scalar& scalar : value.numbers)
        if (std::string why = checkScalar(scalar, info, parameters); !why.empty()) return why;
    return {};
}

} // namespace osgParticleLesson
