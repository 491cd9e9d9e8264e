#pragma once

#include <osg/Node>

namespace range {

constexpr double exerciseLength = 30.0; ///< It is in seconds.

/// Builds the whole scene. Each movement and each shot is given with its time, so the clock can jump to any moment.
/// Throws std::runtime_error if a preset does not load.
osg::ref_ptr<osg::Group> makeExercise();

/// Returns how much of the burning target the gunner sees through smoke and dust, from 0 to 1.
double findTargetVisibility(osg::Node& exercise);

} // namespace range
