#pragma once

#include "formula/Names.h"

#include <osgParticleLesson/Effect.h>

namespace osgParticleLesson {

/// Has each particle of `carrier` play the linked effect: the effect's Burst and Rate modules become triggers of the
/// carrier, which is hidden. The effect's formulas must be in `scope` already, with inputs by their full names. `step`
/// is in seconds. It throws a LinkError for what no trigger can do.
void playFromParticles(EmitterConfig& carrier, Effect& linked, const FormulaScope& scope, double step);

} // namespace osgParticleLesson
