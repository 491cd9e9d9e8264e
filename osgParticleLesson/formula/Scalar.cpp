#include "formula/Formula.h"
#include "formula/Functions.h"

#include <algorithm>

namespace osgParticleLesson {

Scalar Scalar::random(double low, double high) {
    Scalar scalar(low);
    scalar.source = Source::Random;
    scalar.high = high;
    return scalar;
}

Scalar Scalar::integer(int low, int high) {
    Scalar scalar = random(low, high);
    scalar.source = Source::Integer;
    return scalar;
}

Scalar Scalar::curve(Axis axis, std::vector<osg::Vec2d> points) {
    Scalar scalar;
    scalar.source = Source::Curve;
    scalar.axis = axis;
    scalar.points = std::move(points);
    return scalar;
}

Scalar Scalar::curveOver(std::string parameter, std::vector<osg::Vec2d> points) {
    Scalar scalar = curve(Axis::Formula, std::move(points));
    scalar.arguments.push_back(Scalar::parameter(std::move(parameter)));
    return scalar;
}

Scalar Scalar::parameter(std::string name) {
    Scalar scalar;
    scalar.source = Source::Name;
    scalar.name = std::move(name);
    return scalar;
}

Scalar Scalar::function(std::string name, std::vector<Scalar> arguments) {
    Scalar scalar = parameter(std::move(name));
    scalar.source = Source::Function;
    scalar.arguments = std::move(arguments);
    const std::vector<Scalar>& given = scalar.arguments;
    const FormulaFunction* const known = findFunction(scalar.name);
    if (!known || !known->takes(given.size()) ||
        !std::all_of(given.begin(), given.end(), [](const Scalar& each) { return each.isConstant(); }))
        return scalar;
    if (scalar.name == "random" || scalar.name == "integer") {
        Scalar range = given.empty() ? random(0.0, 1.0) : random(given[0].low, given[1].low);
        range.source = scalar.name == "random" ? Source::Random : Source::Integer;
        return range;
    }
    const Formula formula(scalar, {});
    return formula.error() ? scalar : Scalar(formula.evaluate({}));
}

bool Scalar::operator==(const Scalar& other) const {
    if (source != other.source || arguments != other.arguments) return false;
    if (source == Source::Name || source == Source::Function) return name == other.name;
    if (source == Source::Curve) return axis == other.axis && points == other.points && isSmooth == other.isSmooth;
    return low == other.low && (source == Source::Constant || high == other.high);
}

} // namespace osgParticleLesson
