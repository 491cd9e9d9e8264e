#pragma once

#include "kernel/Recorder.h"

/// Records the kernels of an emitter: its modules, within the rules that every particle obeys.
namespace osgParticleLesson {

/// The birth kernel: from a particle's id and its negative age, gives every other column at the moment of birth. With
/// `fromEvent`, its position, velocity, anchor and colour start as those that a parent passes on.
Kernel recordInit(EmitterContext& context, bool fromEvent);

/// How far an update kernel moves a particle.
enum class Stride {
    Step,
    SinceBirth, ///< From its birth within the step to the step's end.
    Leap,       ///< From a birth that may be any time ago, in one go.
    Given       ///< See recordAnyUpdate().
};

/// Both kernels give the columns that one step changes, followed by the `outcome` output slots.
struct Update {
    Kernel quick; ///< The fast path: steps all particles except those that touch an obstacle.
    Kernel full;  ///< Steps any particle, with collisions. It is empty if there are no obstacles.
};

Update recordUpdate(EmitterContext& context, Stride stride);

/// One full update kernel for any stride. It reads the number of steps to move from an extra column after the last.
Kernel recordAnyUpdate(EmitterContext& context);

/// Moves a particle from its birth, at input::Time, to its stored age in one go. It meets no obstacle.
void recordFlight(Recorder& recorder);

/// Gives the columns that the action's modules change.
Kernel recordAction(EmitterContext& context, const std::string& action);

/// Decides which attributes need storing, by a trial recording of every stage.
void planLayout(EmitterContext& context, const std::vector<std::string>& actions);

} // namespace osgParticleLesson
