#pragma once

#include "model/Outliner.h"
#include "model/Registry.h"

/// The outlines that several modules share.
namespace osgParticleLesson::modules {

inline ModuleType outlined(void (*outline)(Outliner&), ModuleType type) {
    type.outline = outline;
    return type;
}

inline void outlineBox(Outliner& pen) {
    pen.addBox(pen.vector("size") / 2.0);
    for (std::size_t index = 0; index < 3; ++index)
        pen.addLength("size", index, pen.center, std::array{osg::X_AXIS, osg::Y_AXIS, osg::Z_AXIS}[index] * 0.5F);
}

inline void outlineSphere(Outliner& pen) {
    pen.addLength("radius", 0, pen.center, pen.side());
    pen.addSphere(pen.number("radius"));
}

inline void outlineCylinder(Outliner& pen) {
    pen.addLength("radius", 0, pen.center, pen.side());
    pen.addTube(pen.number("radius"), -0.5 * pen.number("height"), pen.number("radius"), 0.5 * pen.number("height"));
    pen.addLength("height", 0, pen.center, pen.axis() * -0.5);
}

inline void outlinePlane(Outliner& pen) { pen.addBox({pen.reach, pen.reach, 0.0}); }

inline void outlineDisc(Outliner& pen) {
    pen.addLength("radius", 0, pen.center, pen.side());
    pen.addCircle(
        [&, radius = pen.number("radius")](double x, double y) { return pen.at(x * radius, y * radius, 0.0); });
}

/// For what turns about its axis, and has no size.
inline void outlineTurning(Outliner& pen) {
    pen.addCircle([&](double x, double y) { return pen.at(0.5 * x * pen.reach, 0.5 * y * pen.reach, 0.0); });
}

} // namespace osgParticleLesson::modules
