#include "base/Text.h"
#include "formula/Functions.h"
#include "formula/Names.h"
#include "formula/Notation.h"

#include <algorithm>

namespace osgParticleLesson {
namespace {

/// One number, or the four of a colour that are printed as one formula with gradients in it.
using Channels = std::vector<Scalar>;

template <typename Part> Channels partsOf(const Channels& channels, const Part& part) {
    Channels parts;
    for (const Scalar& each : channels) parts.push_back(part(each));
    return parts;
}

Channels argumentsOf(const Channels& channels, std::size_t index) {
    return partsOf(channels, [&](const Scalar& each) { return each.arguments[index]; });
}

bool areEqual(const Channels& channels) {
    return std::all_of(channels.begin() + 1, channels.end(), [&](const Scalar& each) { return each == channels[0]; });
}

bool isGradient(const Channels& channels) {
    const Scalar& first = channels[0];
    const auto samePosition = [](const osg::Vec2d& left, const osg::Vec2d& right) { return left.x() == right.x(); };
    return std::all_of(channels.begin(), channels.end(), [&](const Scalar& each) {
        return each.source == Scalar::Source::Curve && axisOf(each) == axisOf(first) &&
               each.isSmooth == first.isSmooth &&
               std::equal(each.points.begin(), each.points.end(), first.points.begin(), first.points.end(),
                          samePosition);
    });
}

/// Whether they are the components of one colour parameter, in order.
bool isSwizzle(const Channels& channels) {
    const std::string stem = channels[0].name.substr(0, channels[0].name.find('.') + 1);
    return !stem.empty() &&
           std::equal(channels.begin(), channels.end(), colorComponents.begin(), colorComponents.end(),
                      [&](const Scalar& each, char letter) { return each == Scalar::parameter(stem + letter); });
}

/// Whether one formula can say all four, by its gradients and swizzles.
bool canMerge(const Channels& channels) {
    const Scalar& first = channels[0];
    if (isGradient(channels) || isSwizzle(channels)) return true;
    const auto isAlike = [&](const Scalar& each) {
        return each.source == Scalar::Source::Function && each.name == first.name &&
               each.arguments.size() == first.arguments.size();
    };
    if (areEqual(channels) || !std::all_of(channels.begin(), channels.end(), isAlike)) return false;
    for (std::size_t index = 0; index < first.arguments.size(); ++index)
        if (const Channels parts = argumentsOf(channels, index); !areEqual(parts) && !canMerge(parts)) return false;
    return true;
}

std::string print(const Channels& channels, int leastPrecedence = 0);

std::string printAxis(const Scalar& axis) {
    for (std::size_t index = 0; index < axisNames.size(); ++index) {
        std::string name(axisNames[index]);
        if (axis == axisOf(Scalar::curve(static_cast<Scalar::Axis>(index), {}))) return name;
        if (axis == Scalar::parameter(name)) return "(" + name + ")";
    }
    return print({axis});
}

std::string printCurves(const Channels& channels) {
    const Scalar& first = channels[0];
    std::string text =
        (channels.size() > 1 ? "gradient(" : "curve(") + printAxis(axisOf(first)) + (first.isSmooth ? " smooth" : "");
    for (std::size_t point = 0; point < first.points.size(); ++point) {
        text += "  " + formatNumber(first.points[point].x()) + ":";
        for (const Scalar& channel : channels) text += " " + print({valueOfPoint(channel, point)});
    }
    return text + ")";
}

std::string printFunction(const Channels& channels, int leastPrecedence) {
    const Scalar& first = channels[0];
    const auto argument = [&](std::size_t index, int precedence) {
        Channels parts = argumentsOf(channels, index);
        if (areEqual(parts)) parts.resize(1);
        return print(parts, precedence);
    };
    const auto grouped = [&](const std::string& text, int own) {
        return own < leastPrecedence ? "(" + text + ")" : text;
    };
    if (first.arguments.size() == 1 && !isName(first.name))
        return grouped(first.name + argument(0, unaryPrecedence), unaryPrecedence);
    for (const BinaryOperator& each : binaryOperators)
        if (each.name == first.name && first.arguments.size() == 2) {
            const int left = each.precedence + (each.precedence > unaryPrecedence ? 1 : 0);
            return grouped(argument(0, left) + first.name + argument(1, std::min(each.precedence + 1, unaryPrecedence)),
                           each.precedence);
        }
    std::string text = first.name + "(";
    for (std::size_t index = 0; index < first.arguments.size(); ++index)
        text += (index > 0 ? " " : "") + argument(index, 0);
    return text + ")";
}

std::string print(const Channels& channels, int leastPrecedence) {
    const Scalar& first = channels[0];
    switch (first.source) {
    case Scalar::Source::Constant: break;
    case Scalar::Source::Random: return "random(" + formatNumber(first.low) + " " + formatNumber(first.high) + ")";
    case Scalar::Source::Integer: return "integer(" + formatNumber(first.low) + " " + formatNumber(first.high) + ")";
    case Scalar::Source::Curve: return printCurves(channels);
    case Scalar::Source::Name: return channels.size() > 1 ? first.name + "gba" : first.name;
    case Scalar::Source::Function: return printFunction(channels, leastPrecedence);
    }
    return std::signbit(first.low) && leastPrecedence > unaryPrecedence ? "(" + formatNumber(first.low) + ")"
                                                                        : formatNumber(first.low);
}

/// A parameter may have a function's name. Before a space and a parenthesis, that would read as a call.
std::string guardFunctionNames(std::string notation) {
    for (std::size_t gap = notation.find(" ("); gap != std::string::npos; gap = notation.find(" (", gap + 3)) {
        const std::size_t end = notation.find_last_not_of(' ', gap) + 1;
        const std::size_t start = end == 0 ? 0 : notation.find_last_of(" (+-*/^!<>=&|?:", end - 1) + 1;
        const std::string name = notation.substr(start, end - start);
        if (std::count(functionNames().begin(), functionNames().end(), name) > 0)
            notation.replace(start, name.size(), '(' + name + ')');
    }
    return notation;
}

} // namespace

std::string Value::toString() const {
    if (numbers.empty()) return text;
    if (numbers.size() == 4 && numbers[0].source != Scalar::Source::Name && canMerge(numbers))
        return guardFunctionNames(print(numbers));
    std::string notation = print({numbers[0]});
    for (std::size_t index = 1; index < numbers.size(); ++index)
        notation += (index % 4 == 0 ? "  " : " ") + print({numbers[index]});
    return guardFunctionNames(notation);
}

} // namespace osgParticleLesson
