#pragma once

#include "sight/SphereTree.h"

#include <osg/Matrixd>

namespace osgParticleLesson {

/// A SphereTree of bounding spheres that may lie far from the origin, as on a globe.
class BoundTree {
public:
    /// Scenes are wide and low, so boxes are tightest if one of their axes is `up`.
    void build(const std::vector<osg::BoundingSphered>& bounds, const osg::Vec3d& up = osg::Z_AXIS);

    /// Replaces `crossed` with the indices of the bounds that the segment crosses, and of a few that it nearly does.
    void findCrossed(const osg::Vec3d& from, const osg::Vec3d& to, std::vector<std::uint32_t>& crossed) const;

private:
    osg::Matrixd _toTree;
    SphereTree _tree;
};

} // namespace osgParticleLesson
