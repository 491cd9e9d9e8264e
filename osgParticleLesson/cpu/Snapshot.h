#pragma once

#include "sim/Timeline.h"

/// Ways to read the particles of a timeline's last step.
namespace osgParticleLesson {

std::vector<Particle> copyParticles(const Timeline& timeline);

std::uint64_t hashParticles(const Timeline& timeline);

} // namespace osgParticleLesson
