#pragma once

#include <osg/Node>

#include <vector>

namespace osgParticleLesson {

/// Takes the nodes out of all their parents, whose other children keep their order. Removing them one by one would take
/// time that grows with the square of their number.
void removeFromParents(const std::vector<osg::ref_ptr<osg::Node>>& nodes);

} // namespace osgParticleLesson
