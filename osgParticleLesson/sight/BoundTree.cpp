#include "sight/BoundTree.h"

#include "base/Affine.h"

#include <osg/BoundingBox>

namespace osgParticleLesson {

void BoundTree::build(const std::vector<osg::BoundingSphered>& bounds, const osg::Vec3d& up) {
    osg::BoundingBoxd centers;
    for (const osg::BoundingSphered& each : bounds) centers.expandBy(each.center());
    _toTree = osg::Matrixd::translate(-centers.center()) * osg::Matrixd::rotate(up, osg::Vec3d(osg::Z_AXIS));
    const double rounding = 1e-6 * centers.radius();
    std::vector<osg::Vec4f> spheres;
    spheres.reserve(bounds.size());
    for (const osg::BoundingSphered& each : bounds)
        spheres.emplace_back(placedBy(_toTree, each.center()),
                             static_cast<float>(each.radius() * (1.0 + 1e-6) + rounding));
    _tree.build(spheres, SphereTree::Order::Medians);
}

void BoundTree::findCrossed(const osg::Vec3d& from, const osg::Vec3d& to, std::vector<std::uint32_t>& crossed) const {
    crossed.clear();
    const auto append = [&](const std::uint32_t* indices, std::size_t count) {
        crossed.insert(crossed.end(), indices, indices + count);
        return true;
    };
    osg::Vec3d direction = osg::Matrixd::transform3x3(to - from, _toTree);
    const double length = direction.normalize();
    _tree.forEachOn(_tree.segmentOf(placedBy(_toTree, from), direction, length), {}, std::cref(append));
}

} // namespace osgParticleLesson
