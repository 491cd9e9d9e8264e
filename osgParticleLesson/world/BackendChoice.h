#pragma once

#include "gpu/GpuBackend.h"
#include "render/ParticleSource.h"

#include <osgParticleLesson/ParticleNode.h>

namespace osgParticleLesson {

/// Decides where a node's particles are simulated, and makes back ends of that kind.
class BackendChoice {
public:
    ParticleNode::Backend requested() const { return _requested; }
    void request(ParticleNode::Backend backend) { _requested = backend; }

    /// Chooses again. Returns true if the effect or the choice has changed, so that instances need new back ends.
    bool choose(const std::shared_ptr<const CompiledEffect>& compiled, const Timeline& current);

    /// A back end of the chosen kind, for one instance.
    std::unique_ptr<Backend> make(const std::shared_ptr<const CompiledEffect>& compiled,
                                  const Settings& settings) const;

    /// Has the GPU back end keep a sample on the CPU from the next choice on. True if that needs a new one.
    bool wantSample() {
        _wantsSample = true;
        return _isOnGpu && !_hasSample;
    }

    /// Takes in what the contexts have said of their drivers. True if the choice must be made again.
    bool readDriverSupport();

    bool isOnGpu() const { return _isOnGpu; }
    const ParticleSource& source() const { return _isOnGpu ? ParticleSource::gpu() : ParticleSource::cpu(); }

    /// Whether the host has asked for the GPU, and the effect cannot run there.
    bool isRefused() const { return _isOnGpu && !refusal().empty(); }

    /// Whether the node needs a drawable that is never culled, to play the GPU's steps or to ask the driver.
    bool needsContextDrawable() const;

    /// Where that drawable must send the DriverSupport. Null unless the choice waits for one.
    std::shared_ptr<GpuReport> reportAwaitingSupport() const { return _isOnGpu ? nullptr : _report; }

    void diagnose(const CompiledEffect& compiled, Diagnostics& diagnostics) const;

private:
    const std::string& refusal() const {
        return _refusal.empty() && _hasCompute == false ? _feedbackRefusal : _refusal;
    }
    bool wantsGpu(const CompiledEffect& compiled, const Settings& settings);

    ParticleNode::Backend _requested = ParticleNode::Backend::Cpu;
    bool _isOnGpu = false;
    bool _wantsSample = false;
    bool _hasSample = false;
    std::shared_ptr<GpuReport> _report; ///< Null until the GPU has been asked for.
    std::optional<bool> _driverIsFit;   ///< Whether Auto may use this driver. It is unset until a frame has been drawn.
    std::optional<bool> _hasCompute;    ///< It is unset until a frame has been drawn.
    std::string _feedbackRefusal;       ///< Why the effect is not for a driver without compute shaders.
    std::string _refusal;               ///< Why the effect is not for the GPU, whatever the driver.
};

} // namespace osgParticleLesson
