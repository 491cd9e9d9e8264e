#pragma once

#include <osgParticleLesson/internal/Editing.h>

#include <osg/Quat>

namespace osgParticleLesson {

/// What a module draws its outline with. It starts with handles for the module's `center`, and its `axis` or `normal`.
/// Shapes are drawn in the module's own frame, which has that centre, and that axis as its Z.
class Outliner {
public:
    using Measure = std::function<double(const osg::Vec3d& position)>;

    Outliner(const Module& module, const internal::ParameterLookup& parameter, double length);

    /// The typical values of properties.
    double number(const char* property, std::size_t component = 0) const;
    osg::Vec3d vector(const char* property) const;

    /// From the module's frame to the emitter's coordinates.
    osg::Vec3d at(double x, double y, double z) const { return center + _turn * osg::Vec3d(x, y, z); }
    osg::Vec3d side() const { return _turn * osg::Vec3d(osg::X_AXIS); }
    osg::Vec3d axis() const { return _turn * osg::Vec3d(osg::Z_AXIS); }

    /// Adds a handle for a vector property, at `origin` plus `scale` times the vector.
    void addPoint(const char* property, const osg::Vec3d& origin, double scale);

    /// Adds a handle for one number of a property. `measure` turns the handle's position into that number.
    void addNumber(const char* property, std::size_t component, const osg::Vec3d& position, const Measure& measure);

    /// Adds a handle for a length, at `origin` plus the length times `direction`.
    void addLength(const char* property, std::size_t component, const osg::Vec3d& origin, const osg::Vec3d& direction);

    void addArrow(const char* property);
    void addCircle(const std::function<osg::Vec3d(double x, double y)>& place);

    /// Adds two circles about the axis, and four lines between them.
    void addTube(double lowRadius, double low, double highRadius, double high);
    void addBox(const osg::Vec3d& half);
    void addSphere(double radius);

    const double reach; ///< The length to draw what has no size of its own.
    osg::Vec3d center;
    internal::Outline outline;

private:
    const Module& _module;
    internal::ParameterLookup _parameter;
    osg::Quat _turn;
};

} // namespace osgParticleLesson
