#pragma once

#include <osg/Node>

#include <functional>

namespace osgParticleLesson {

/// Runs `work` at the start of `root`'s next update, when nothing below it is being traversed, and so may change.
void deferUntilNextUpdate(osg::Node& root, std::function<void()> work);

} // namespace osgParticleLesson
