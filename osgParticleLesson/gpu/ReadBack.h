#pragma once

#include "cpu/Engine.h"

#include <osg/State>

namespace osgParticleLesson {

/// Plays the frame in the current context, waits, and gives the engine the particles and the true counts.
/// False if the driver refuses.
bool readBackInto(Engine& engine, osg::State& state, const Frame& frame, GpuReport& report);

} // namespace osgParticleLesson
