#pragma once

#include "cpu/Engine.h"

#include <osgParticleLesson/ParticleNode.h>

namespace osgParticleLesson {

/// Decides where a node's particles are simulated.
class BackendChoice {
public:
    /// `current` gives the parameters.
    bool wantsGpu(const Program& program, const Simulation& current);

    /// Takes in what the contexts have said of their drivers. True if the choice must be made again.
    bool hear(const GpuReport& report);

    /// Whether a drawable is needed that takes the GPU's steps, or asks the driver.
    bool needsPass(bool onGpu) const;

    bool isRefused() const { return !_refusal.empty(); }
    void diagnose(const Program& program, const GpuReport& report, Diagnostics& diagnostics) const;

    ParticleNode::Backend backend = ParticleNode::Backend::Cpu;

private:
    std::optional<bool> _driverIsFit; ///< For Auto; unset until a frame has told.
    std::string _refusal;             ///< Of the effect, whatever the driver.
};

} // namespace osgParticleLesson
