#include "scene/BackendChoice.h"

#include "cpu/CpuBackend.h"
#include "gpu/Plan.h"
#include "render/Batches.h"
#include "scene/SampledBackend.h"

#include <algorithm>

namespace osgParticleLesson {
namespace {

using Request = ParticleNode::Backend;

bool hasSortedEmitter(const CompiledEffect& compiled) {
    return std::any_of(compiled.emitters.begin(), compiled.emitters.end(), wantsSorting);
}

/// No one can tell how many births actions or travel will ask for, and the CPU copes best with a crowded pool.
bool hasUnforeseenBirths(const CompiledEffect& compiled, const ParameterValues& values) {
    for (const CompiledEmitter& emitter : compiled.emitters) {
        for (const std::unique_ptr<Spawner>& spawner : emitter.spawners) {
            const auto bursts = [&](const std::string& action) {
                return spawner->birthsOnAction(action, values) > 0.0;
            };
            if (spawner->birthsPerMeter(values) > 0.0 ||
                std::any_of(compiled.actions.begin(), compiled.actions.end(), bursts))
                return true;
        }
    }
    return false;
}

} // namespace

bool BackendChoice::wantsGpu(const CompiledEffect& compiled, const Settings& settings) {
    const ParameterValues values = settings.valuesFor(compiled);
    _refusal = findGpuRefusal(compiled, values, settings.memoryLimit);
    if (_requested == Request::Gpu) return true;
    if (hasSortedEmitter(compiled) || hasUnforeseenBirths(compiled, values)) _refusal = "it is better on the CPU";
    return _refusal.empty() && _driverIsFit.value_or(false);
}

std::unique_ptr<Backend> BackendChoice::choose(const std::shared_ptr<const CompiledEffect>& compiled,
                                               const Timeline& current) {
    _refusal.clear();
    _wantsSample = _wantsSample || compiled->takesPartInLight;
    const bool onGpu = _requested != Request::Cpu && wantsGpu(*compiled, current.settings());
    const bool changes =
        compiled != current.compiled() || onGpu != (_gpu != nullptr) || (onGpu && _wantsSample != _hasSample);
    if (_requested != Request::Cpu && (changes || !_report)) _report = std::make_shared<GpuReport>();
    if (!changes) return nullptr;
    _hasSample = _wantsSample;
    std::unique_ptr<GpuBackend> gpu;
    if (onGpu && _hasSample)
        gpu = std::make_unique<SampledBackend>(compiled, _report, current.settings().valuesFor(*compiled));
    else if (onGpu) gpu = std::make_unique<GpuBackend>(compiled, _report);
    _gpu = gpu.get();
    if (gpu) return gpu;
    return std::make_unique<CpuBackend>(*compiled);
}

bool BackendChoice::readVerdict() {
    const std::optional<bool> wasFit = _driverIsFit;
    if (const auto verdict = _requested == Request::Auto ? _report->verdict() : std::nullopt)
        _driverIsFit = verdict->refusal.empty() && !verdict->isSoftware;
    return _driverIsFit != wasFit;
}

bool BackendChoice::needsContextDrawable() const {
    return _refusal.empty() && (_gpu || (_requested == Request::Auto && !_driverIsFit));
}

void BackendChoice::diagnose(const CompiledEffect& compiled, Diagnostics& diagnostics) const {
    if (_requested != Request::Gpu) return;
    const std::string refusal = _refusal.empty() ? _report->verdict().value_or(GpuReport::Verdict()).refusal : _refusal;
    if (!refusal.empty())
        diagnostics.push_back({Diagnostic::Severity::Error, "it cannot run on the GPU: " + refusal, {}, 0});
    else if (hasSortedEmitter(compiled))
        diagnostics.push_back(
            {Diagnostic::Severity::Warning,
             "the GPU draws translucent particles unsorted; set 'sorted false' on their emitters, or use the CPU",
             {},
             0});
}

} // namespace osgParticleLesson
