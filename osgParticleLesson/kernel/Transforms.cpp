#include "kernel/Transforms.h"

#include "base/Affine.h"
#include "kernel/Layout.h"

#include <cmath>

namespace osgParticleLesson {

osg::Matrixd between(const osg::Matrixd& from, const osg::Matrixd& to, double share) {
    osg::Matrixd mixed;
    for (int index = 0; index < 16; ++index)
        mixed.ptr()[index] = from.ptr()[index] + (to.ptr()[index] - from.ptr()[index]) * share;
    return mixed;
}

bool isUsablePlacement(const osg::Matrixd& matrix) {
    const double volume = std::abs(determinantOf(matrix));
    return volume > 1e-27 && volume < 1e27 && matrix.getTrans().length2() < 1e30;
}

osg::Vec3d nearestAnchor(const osg::Vec3d& position) {
    osg::Vec3d anchor;
    for (int axis = 0; axis < 3; ++axis)
        anchor[axis] = static_cast<float>(std::round(position[axis] / anchorCell) * anchorCell);
    return anchor;
}

osg::BoundingBoxd transformed(const osg::BoundingBoxd& box, const osg::Matrixd& matrix) {
    if (!box.valid()) return {};
    const osg::Vec3d half = (box._max - box._min) / 2.0;
    const osg::Vec3d center = box.center() * matrix;
    osg::Vec3d reach;
    for (int to = 0; to < 3; ++to)
        for (int from = 0; from < 3; ++from) reach[to] += half[from] * std::abs(matrix(from, to));
    return {center - reach, center + reach};
}

} // namespace osgParticleLesson
