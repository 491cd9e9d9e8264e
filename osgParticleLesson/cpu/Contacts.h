#pragma once

#include "cpu/Interpreter.h"

#include <osgParticleLesson/Simulation.h>

#include <mutex>

namespace osgParticleLesson {

/// Resolves the collisions of a step, and keeps its hits. Few particles touch anything, so the quick kernel finds them,
/// and only they are gathered and run through the full kernel. Any number of threads may resolve pages at once.
class Contacts {
public:
    /// `probed` has just run the probe on these particles. Its death flags and events are brought up to date.
    void resolve(const CompiledEmitter& emitter, const Code& full, const Inputs& inputs, const Interpreter& probed,
                 float* columns, std::size_t stride, std::uint32_t count);

    /// The step's hits, in no order. A hit's time is the share of the step that had passed.
    std::vector<Hit> hits;

    /// The share of the step after which a hit stopped the emitter.
    std::optional<float> stop;

private:
    std::unique_ptr<std::mutex> _mutex = std::make_unique<std::mutex>();
};

} // namespace osgParticleLesson
