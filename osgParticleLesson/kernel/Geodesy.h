#pragma once

#include "kernel/Inputs.h"
#include "kernel/Intrinsics.h"

namespace osgParticleLesson {

/// The inputs from which a kernel finds where a particle is on the ground, counted from the first of them. They
/// describe a reference point near the emitter, so that floats need hold only differences. Their *frame* is that of the
/// globe, turned about the poles to put the reference at longitude 0.
namespace geodesy {
enum : int {
    Reference,            ///< In the world. It is an anchor, so it is exact.
    Axes = Reference + 3, ///< The world's axes, in the frame.
    PerScale = Axes + 9,  ///< 1 over their length.
    Radius,               ///< The equator's; 0 on flat ground.
    PerFlatness,          ///< It stretches Z so that the ellipsoid becomes a sphere.
    FromAxis,             ///< The reference's X in the frame.
    FromEquator,          ///< Its Z, stretched.
    Excess,               ///< Its height over that sphere, or over flat ground.
    HeightScale,          ///< From such a height to one over the ellipsoid.
    Cosine,               ///< Of its latitude.
    Sine,
    Count
};
} // namespace geodesy

/// Sets those inputs for a reference near that place in the world. Returns the reference, as locate() gives it.
osg::Vec3d setGeodesyInputs(Inputs& inputs, int first, const Globe* globe, const osg::Vec3d& place);

/// Records where a point is. Only what the kernel goes on to use is kept.
class GroundPlace {
public:
    /// The point is `position` from `anchor`, in the world.
    GroundPlace(int firstInput, const Vec3& anchor, const Vec3& position);

    /// From the reference, in the frame.
    const Vec3& offset() const { return _offset; }
    Float heightOverPlane() const { return input(geodesy::Excess) + _offset.z; }

    // These hold on a globe.

    Float heightOverGlobe() const;

    /// From the reference, in degrees.
    Float longitudeChange() const;
    Float latitudeChange() const;

    /// East, north and up, in the frame.
    Axes upright() const;

    // These hold on any ground, at the cost of both.

    Float height() const { return select(isOnGlobe(), heightOverGlobe(), heightOverPlane()); }

    /// The move in the world that raises the point by 1.
    Vec3 rise() const;

    Boolean isOnGlobe() const { return input(geodesy::Radius) > 0.0; }
    Float input(int which) const { return load(Op::Input, _first + which); }

    /// Turns a direction in the world into the frame, and keeps its length.
    Vec3 toFrame(const Vec3& vector) const { return axes()(vector) * input(geodesy::PerScale); }

private:
    Vec3 inputVector(int which) const { return {input(which), input(which + 1), input(which + 2)}; }
    Axes axes() const {
        return {inputVector(geodesy::Axes), inputVector(geodesy::Axes + 3), inputVector(geodesy::Axes + 6)};
    }

    int _first;
    Vec3 _offset;
    Float _x;                     ///< In the frame.
    Float _fromAxis;              ///< The distance from the polar axis.
    Float _fromAxisChange;        ///< Less the reference's.
    Float _northward, _stretched; ///< The stretched Z less the reference's, and the stretched Z.
};

} // namespace osgParticleLesson
