#include <osgParticleLesson/Value.h>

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
    Scalar scalar = curve(Axis::Parameter, std::move(points));
    scalar.offset = std::move(parameter);
    return scalar;
}

Scalar Scalar::parameter(std::string name) {
    Scalar scalar(1.0);
    scalar.factor = std::move(name);
    return scalar;
}

bool Scalar::isConstant() const { return source == Source::Constant && factor.empty() && offset.empty(); }

bool Scalar::operator==(const Scalar& other) const {
    if (source != other.source || scale != other.scale || factor != other.factor || offset != other.offset)
        return false;
    if (!factor.empty() && divides != other.divides) return false;
    if (source == Source::Curve) return axis == other.axis && points == other.points;
    return low == other.low && (source == Source::Constant || high == other.high);
}

double Value::toNumber() const { return toVector().x(); }

osg::Vec3d Value::toVector() const {
    osg::Vec3d vector;
    for (int axis = 0; axis < 3 && axis < static_cast<int>(numbers.size()); ++axis)
        vector[axis] = numbers[axis].low * numbers[axis].scale;
    return vector;
}

bool Value::operator==(const Value& other) const {
    return numbers == other.numbers && text == other.text && geometry == other.geometry;
}

} // namespace osgParticleLesson
