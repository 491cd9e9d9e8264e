#include "base/Text.h"
#include "model/Notation.h"

#include <osgParticleLesson/Value.h>

#include <algorithm>

namespace osgParticleLesson {
namespace {

std::string printModifiers(const Scalar& scalar) {
    std::string text;
    if (scalar.scale != 1.0) text += "*" + formatNumber(scalar.scale);
    if (!scalar.factor.empty()) text += (scalar.divides ? "/" : "*") + scalar.factor;
    if (!scalar.offset.empty() && !isOverParameter(scalar)) text += "+" + scalar.offset;
    return text;
}

/// Prints a curve or a gradient. All channels must have their points at the same positions.
std::string printCurves(const std::string& keyword, const std::vector<Scalar>& channels) {
    const Scalar& first = channels[0];
    std::string text =
        keyword + "(" +
        (isOverParameter(first) ? first.offset : std::string(axisNames.at(static_cast<std::size_t>(first.axis))));
    for (std::size_t point = 0; point < first.points.size(); ++point) {
        text += "  " + formatNumber(first.points[point].x()) + ":";
        for (const Scalar& channel : channels) text += " " + formatNumber(channel.points[point].y());
    }
    return text + ")" + printModifiers(first);
}

std::string printScalar(const Scalar& scalar) {
    if (scalar.source == Scalar::Source::Curve) return printCurves("curve", {scalar});
    const std::string modifiers = printModifiers(scalar);
    if (scalar.source != Scalar::Source::Constant)
        return (scalar.source == Scalar::Source::Random ? "random(" : "integer(") + formatNumber(scalar.low) + " " +
               formatNumber(scalar.high) + ")" + modifiers;
    const bool justParameter = scalar.low == 1.0 && scalar.scale == 1.0 && !scalar.factor.empty() && !scalar.divides;
    return justParameter ? modifiers.substr(1) : formatNumber(scalar.low) + modifiers;
}

bool formsGradient(const std::vector<Scalar>& numbers) {
    const auto samePosition = [](const osg::Vec2d& left, const osg::Vec2d& right) { return left.x() == right.x(); };
    return numbers.size() == 4 && std::all_of(numbers.begin(), numbers.end(), [&](const Scalar& channel) {
               const Scalar& first = numbers[0];
               return channel.source == Scalar::Source::Curve && channel.axis == first.axis &&
                      channel.offset == first.offset && printModifiers(channel) == printModifiers(first) &&
                      std::equal(channel.points.begin(), channel.points.end(), first.points.begin(), first.points.end(),
                                 samePosition);
           });
}

} // namespace

std::string Value::toString() const {
    if (numbers.empty()) return text;
    if (formsGradient(numbers)) return printCurves("gradient", numbers);
    std::string notation = printScalar(numbers[0]);
    for (std::size_t index = 1; index < numbers.size(); ++index)
        notation += (index % 4 == 0 ? "  " : " ") + printScalar(numbers[index]);
    return notation;
}

} // namespace osgParticleLesson
