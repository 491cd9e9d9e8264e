#include "kernel/Geodesy.h"

namespace osgParticleLesson {
namespace {

/// Keeps the poles and the centre from dividing by 0.
constexpr double leastDistance = 1e-6;

/// atan2() in degrees, from the tangent of the half angle. `length` is that of the vector. The polynomial is 4.4.49 of
/// Abramowitz and Stegun, which is exact to a float.
Float degreesOf(Float y, Float x, Float length) {
    const Float tangent = y / (length + abs(x));
    Float sum = 2.0 * osg::RadiansToDegrees(0.0028662257);
    for (const double factor :
         {-0.0161657367, 0.0429096138, -0.0752896400, 0.1065626393, -0.1420889944, 0.1999355085, -0.3333314528, 1.0})
        sum = sum * (tangent * tangent) + 2.0 * osg::RadiansToDegrees(factor);
    const Float angle = sum * tangent;
    return select(x < 0.0, select(y < 0.0, Float(-180.0), Float(180.0)) - angle, angle);
}

} // namespace

osg::Vec3d setGeodesyInputs(Inputs& inputs, int first, const Globe* globe, const osg::Vec3d& place) {
    const auto set = [&](int which, double value) { inputs.setWord(first + which, static_cast<float>(value)); };
    const osg::Vec3d reference = nearestAnchor(place);
    const osg::Vec3d located = locate(globe, reference);
    osg::Matrixd toFrame = globe ? globe->fromWorld : osg::Matrixd();
    if (isRound(globe)) toFrame.postMultRotate(osg::Quat(-osg::DegreesToRadians(located.x()), osg::Z_AXIS));
    inputs.setVector(first + geodesy::Reference, reference);
    inputs.setAxes(first + geodesy::Axes, toFrame);
    set(geodesy::PerScale, 1.0 / toFrame.getScale().x());

    const osg::Vec3d inFrame = reference * toFrame;
    const double flatness = isRound(globe) ? globe->flatness : 1.0;
    const double fromCenter = std::hypot(inFrame.x(), inFrame.z() / flatness);
    set(geodesy::Radius, isRound(globe) ? globe->radius : 0.0);
    set(geodesy::PerFlatness, 1.0 / flatness);
    set(geodesy::FromAxis, isRound(globe) ? inFrame.x() : 0.0);
    set(geodesy::FromEquator, isRound(globe) ? inFrame.z() / flatness : 0.0);
    set(geodesy::Excess, isRound(globe) ? fromCenter - globe->radius : inFrame.z());
    set(geodesy::HeightScale, isRound(globe) && fromCenter > 0.0 ? inFrame.length() / fromCenter : 1.0);
    set(geodesy::Cosine, isRound(globe) ? std::cos(osg::DegreesToRadians(located.y())) : 1.0);
    set(geodesy::Sine, isRound(globe) ? std::sin(osg::DegreesToRadians(located.y())) : 0.0);
    return located;
}

int EmitterContext::reserveGeodesy() {
    if (firstGeodesyInput > 0) return firstGeodesyInput;
    firstGeodesyInput = input::FirstParameter + static_cast<int>(parameters.size() + computedInputs.size());
    computedInputs.resize(computedInputs.size() + geodesy::Count);
    return firstGeodesyInput;
}

GroundPlace::GroundPlace(int firstInput, const Vec3& anchor, const Vec3& position)
    : _first(firstInput), _offset(axes()(cancel(anchor, inputVector(geodesy::Reference)) + position)),
      _x(input(geodesy::FromAxis) + _offset.x), _fromAxis(max(sqrt(_x * _x + _offset.y * _offset.y), leastDistance)),
      _fromAxisChange((_offset.x * (_x + input(geodesy::FromAxis)) + _offset.y * _offset.y) /
                      (_fromAxis + input(geodesy::FromAxis))),
      _northward(_offset.z * input(geodesy::PerFlatness)), _stretched(input(geodesy::FromEquator) + _northward) {}

/// A difference of two distances is taken as that of their squares over their sum, which does not cancel.
Float GroundPlace::heightOverGlobe() const {
    const Float squares = _fromAxisChange * (_fromAxis + input(geodesy::FromAxis)) +
                          _northward * (_stretched + input(geodesy::FromEquator));
    const Float sum =
        sqrt(_fromAxis * _fromAxis + _stretched * _stretched) + (input(geodesy::Radius) + input(geodesy::Excess));
    return (squares / sum + input(geodesy::Excess)) * input(geodesy::HeightScale);
}

Float GroundPlace::longitudeChange() const { return degreesOf(_offset.y, _x, _fromAxis); }

Float GroundPlace::latitudeChange() const {
    const Float cosine = input(geodesy::Cosine);
    const Float sine = input(geodesy::Sine);
    const Float perFlatness = input(geodesy::PerFlatness);
    const Float polewards = _stretched * perFlatness;
    return degreesOf(_northward * (cosine * perFlatness) - _fromAxisChange * sine,
                     _fromAxis * cosine + polewards * sine, sqrt(_fromAxis * _fromAxis + polewards * polewards));
}

Axes GroundPlace::upright() const {
    const Float perFromAxis = 1.0 / _fromAxis;
    const Vec3 outwards{_x * perFromAxis, _offset.y * perFromAxis, 0.0};
    const Float polewards = _stretched * input(geodesy::PerFlatness);
    const Float perLength = 1.0 / sqrt(_fromAxis * _fromAxis + polewards * polewards);
    const Float cosine = _fromAxis * perLength;
    const Float sine = polewards * perLength;
    return {{-outwards.y, outwards.x, 0.0},
            {outwards.x * -sine, outwards.y * -sine, cosine},
            {outwards.x * cosine, outwards.y * cosine, sine}};
}

Vec3 GroundPlace::rise() const {
    const Float perScale = input(geodesy::PerScale);
    return axes().along(select(isOnGlobe(), upright().z, Vec3{0.0, 0.0, 1.0})) * (perScale * perScale);
}

} // namespace osgParticleLesson
