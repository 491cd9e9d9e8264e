#pragma once

#include <osg/Node>

namespace osgParticleLesson {

/// Adds a ParticleUpdateCallback to the node's update callbacks, unless one is there.
void ensureUpdateCallback(osg::Node& node);

} // namespace osgParticleLesson
