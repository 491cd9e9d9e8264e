#include "base/Frustum.h"

#include "base/Affine.h"

namespace osgParticleLesson {
namespace {

osg::Vec4f normalized(const osg::Vec4d& plane) {
    const double length = osg::Vec3d(plane.x(), plane.y(), plane.z()).length();
    return length > 1e-12 ? plane / length : osg::Vec4d(0.0, 0.0, 0.0, 1e30);
}

} // namespace

Frustum::Frustum(const osg::Matrixd& projection) : count(4) {
    const auto column = [&](int index) {
        return osg::Vec4d(projection(0, index), projection(1, index), projection(2, index), projection(3, index));
    };
    for (int side = 0; side < 4; ++side)
        planes.at(side) = normalized(column(3) + column(side % 2) * (side < 2 ? 1.0 : -1.0));
}

Frustum Frustum::extrudedTowards(const osg::Vec3d& sun) const {
    const osg::Vec4f towards(sun, 0.0F);
    Frustum extruded;
    for (std::size_t side = 0; side < 4; ++side) {
        const osg::Vec4f& own = planes.at(side);
        const osg::Vec4f& next = planes.at((side + 1) % 4);
        if (own * towards >= 0.0F) extruded.planes.at(extruded.count++) = own;

        // An edge of the frustum's silhouette sweeps out a plane along the light.
        if ((own * towards >= 0.0F) != (next * towards >= 0.0F))
            extruded.planes.at(extruded.count++) =
                normalized(own * std::abs(next * towards) + next * std::abs(own * towards));
    }
    return extruded;
}

Vantage::Vantage(const osg::Matrixd& toView, const Frustum& sides, bool inPerspective, float pixels)
    : nodeToView(toView), frustum(sides), isPerspective(inPerspective), pixelsPerUnit(pixels),
      scale(static_cast<float>(largestScaleOf(toView))) {}

} // namespace osgParticleLesson
