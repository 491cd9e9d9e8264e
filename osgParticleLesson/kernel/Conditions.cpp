#include "kernel/Conditions.h"

namespace osgParticleLesson {

double Globe::heightOf(const osg::Vec3d& placeInWorld) const {
    const osg::Vec3d place = placeInWorld * fromWorld;
    const double onSphere = osg::Vec3d(place.x(), place.y(), place.z() / flatness).length();
    return onSphere > 0.0 ? place.length() * (1.0 - radius / onSphere) : -radius;
}

osg::Vec3d locate(const Globe* globe, const osg::Vec3d& place) {
    const osg::Vec3d own = globe ? place * globe->fromWorld : place;
    if (!isRound(globe)) return own;
    const double latitude = std::atan2(own.z(), std::hypot(own.x(), own.y()) * globe->flatness * globe->flatness);
    return {osg::RadiansToDegrees(std::atan2(own.y(), own.x())), osg::RadiansToDegrees(latitude),
            globe->heightOf(place)};
}

osg::Matrixd uprightAt(const Globe* globe, const osg::Vec3d& place) {
    if (!globe) return {};
    osg::Vec3d up = place * globe->fromWorld;
    up.x() *= globe->flatness * globe->flatness;
    up.y() *= globe->flatness * globe->flatness;
    if (globe->flatness == 0.0 || up.length2() == 0.0) up.set(0.0, 0.0, 1.0);
    osg::Vec3d east = up.x() == 0.0 && up.y() == 0.0 ? osg::Vec3d(1.0, 0.0, 0.0) : osg::Vec3d(-up.y(), up.x(), 0.0);

    up = osg::Matrixd::transform3x3(globe->fromWorld, up);
    east = osg::Matrixd::transform3x3(east, globe->toWorld);
    up.normalize();
    east.normalize();
    const osg::Vec3d north = up ^ east;
    return {east.x(), east.y(), east.z(), 0.0, north.x(), north.y(), north.z(), 0.0,
            up.x(),   up.y(),   up.z(),   0.0, 0.0,       0.0,       0.0,       1.0};
}

} // namespace osgParticleLesson
