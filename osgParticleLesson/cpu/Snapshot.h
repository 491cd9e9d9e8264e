#pragma once

#include "cpu/Engine.h"

/// Ways to read the particles of an engine's last step.
namespace osgParticleLesson {

std::vector<Particle> copyParticles(const Engine& engine);

std::uint64_t hashParticles(const Engine& engine);

} // namespace osgParticleLesson
