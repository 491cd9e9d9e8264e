#pragma once

#include "kernel/Recorder.h"

/// Records the kernels of an emitter: its modules, within the rules that every particle obeys.
namespace osgParticleLesson {

/// From a particle's id and its negative age, gives every other column as it is at the moment of birth.
/// With `fromEvent`, its position, velocity, anchor and colour start as those that a parent passes on.
Kernel recordInit(EmitterContext& context, bool fromEvent);

/// How far an update kernel moves a particle.
enum class Stride {
    Step,
    SinceBirth, ///< From its birth within the step to the step's end.
    Leap,       ///< From a birth that may be any time ago, in one go.
    Given       ///< See recordAnyUpdate().
};

/// Both kernels give the columns that one step changes, followed by the `outcome` slots.
struct Update {
    Kernel quick; ///< Takes every particle through the step, but for those that it finds to touch an obstacle.
    Kernel full;  ///< Takes any particle through it. It is empty if there are no obstacles.
};

Update recordUpdate(EmitterContext& context, Stride stride);

/// One kernel for any particle, which reads the steps to move it from the column after the last.
Kernel recordAnyUpdate(EmitterContext& context);

/// Gives the columns that the action's modules change.
Kernel recordAction(EmitterContext& context, const std::string& action);

/// Decides which attributes need storing, by a trial recording of every stage.
void planLayout(EmitterContext& context, const std::vector<std::string>& actions);

} // namespace osgParticleLesson
