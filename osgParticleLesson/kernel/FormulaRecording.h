#pragma once

#include "formula/Formula.h"
#include "kernel/Recorder.h"

namespace osgParticleLesson {

/// Records a formula for the particle as it is now. `chance(n)` gives its n-th random number.
Float recordFormula(Recorder& particle, const Formula& formula, const std::function<Float(std::uint32_t)>& chance);

/// The pixels that a length in the emitter's coordinates covers at the particle. With no view it is vast, as from close
/// by.
Float pixelsOf(const Recorder& particle, Float length);

} // namespace osgParticleLesson
