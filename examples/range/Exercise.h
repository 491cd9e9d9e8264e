#pragma once

#include <osg/Node>

namespace range {

constexpr double exerciseLength = 30.0; ///< Seconds.

/// The whole scene. Each movement and each shot is given with its time, so the clock may go anywhere in the exercise.
/// Throws std::runtime_error if a preset does not load.
osg::ref_ptr<osg::Group> makeExercise();

/// The share of the burning target that the gunner can see through smoke and dust.
double findTargetVisibility(osg::Node& exercise);

} // namespace range
