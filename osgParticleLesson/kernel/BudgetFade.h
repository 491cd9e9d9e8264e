#pragma once

#include "kernel/Recorder.h"

/// How a particle that a budget leaves out fades and dies. These do nothing unless the effect is compiled for budgets.
namespace osgParticleLesson {

/// The seconds that the fade takes.
inline constexpr double budgetFadeTime = 0.12;

/// Whether budgets thin the emitter. Essential emitters are exempt, as are ribbons, which would lose their shape.
bool isThinnedByBudgets(const EmitterConfig& config);

void recordBudgetFadeAtBirth(Recorder& recorder);

/// Call it after the triggers, because a death that a budget causes must not fire them.
void recordBudgetFadeAfterStep(Recorder& recorder);

void recordBudgetFadeAsDrawn(Recorder& recorder);

} // namespace osgParticleLesson
