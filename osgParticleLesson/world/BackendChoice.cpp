#include "world/BackendChoice.h"

#include "cpu/CpuBackend.h"
#include "gpu/Plan.h"
#include "kernel/Window.h"
#include "world/SampledBackend.h"

#include <algorithm>
#include <utility>

namespace osgParticleLesson {
namespace {

using Request = ParticleNode::Backend;

bool hasSortedEmitter(const CompiledEffect& compiled) {
    return std::any_of(compiled.emitters.begin(), compiled.emitters.end(), wantsSorting);
}

/// Whether actions or travel cause births. Their number cannot be predicted, and the CPU copes best with a full pool.
bool hasUnpredictableBirths(const CompiledEffect& compiled, const ParameterValues& values) {
    for (const CompiledEmitter& emitter : compiled.emitters) {
        if (emitter.marking) continue;
        for (const std::unique_ptr<BirthSource>& birthSource : emitter.birthSources) {
            const auto bursts = [&](const std::string& action) {
                return birthSource->birthsOnAction(action, values) > 0.0;
            };
            if (birthSource->birthsPerMeter(values) > 0.0 ||
                std::any_of(compiled.actions.begin(), compiled.actions.end(), bursts))
                return true;
        }
    }
    return false;
}

} // namespace

bool BackendChoice::wantsGpu(const CompiledEffect& compiled, const Settings& settings) {
    if (compiled.hasSupplied) {
        _refusal = "it stays on the CPU, since the host supplies particles to it";
        return false;
    }
    const ParameterValues values = settings.valuesFor(compiled);
    _refusal = findGpuRefusal(compiled, settings.memoryLimit);
    _feedbackRefusal = findFeedbackRefusal(compiled, values);
    if (_requested == Request::Gpu) return true;

    // Below this, an effect costs less as part of the CPU's batches than its own passes and draws would.
    constexpr double fewestForGpu = 20000.0;
    // An effect on the GPU stays there down to half that, so that a parameter cannot move it in every frame.
    if (compiled.wiring.isStateful || findWindow(compiled, values).mostAlive < (_isOnGpu ? 0.5 : 1.0) * fewestForGpu)
        _refusal = "it is better on the CPU";
    if (hasSortedEmitter(compiled) || hasUnpredictableBirths(compiled, values))
        _feedbackRefusal = "it is better on the CPU";
    return refusal().empty() && _driverIsFit.value_or(false);
}

bool BackendChoice::choose(const std::shared_ptr<const CompiledEffect>& compiled, const Timeline& current) {
    _refusal.clear();
    _feedbackRefusal.clear();
    _wantsSample = _wantsSample || compiled->takesPartInLight;
    const bool onGpu = _requested != Request::Cpu && wantsGpu(*compiled, current.settings());
    const bool changes = compiled != current.compiled() || onGpu != _isOnGpu || (onGpu && _wantsSample != _hasSample);
    if (_requested != Request::Cpu && (changes || !_report)) _report = std::make_shared<GpuReport>();
    if (changes) _hasSample = _wantsSample;
    _isOnGpu = onGpu;
    return changes;
}

std::unique_ptr<Backend> BackendChoice::make(const std::shared_ptr<const CompiledEffect>& compiled,
                                             const Settings& settings) const {
    if (!_isOnGpu) return std::make_unique<CpuBackend>(*compiled);
    if (!_hasSample && !compiled->wiring.isStateful)
        return std::make_unique<GpuBackend>(compiled, _report->makeSibling());
    return std::make_unique<SampledBackend>(compiled, _report->makeSibling(), settings.valuesFor(*compiled),
                                            _hasSample);
}

bool BackendChoice::readDriverSupport() {
    const std::optional<GpuReport::DriverSupport> support =
        _requested != Request::Cpu ? _report->support() : std::nullopt;
    if (!support) return false;
    _hasCompute = support->hasCompute;
    const bool isFit = support->refusal.empty() && !support->isSoftware;
    return _requested == Request::Auto && std::exchange(_driverIsFit, isFit) != isFit;
}

bool BackendChoice::needsContextDrawable() const {
    return _refusal.empty() && (_isOnGpu || (_requested == Request::Auto && !_driverIsFit));
}

void BackendChoice::diagnose(const CompiledEffect& compiled, Diagnostics& diagnostics) const {
    if (_requested != Request::Gpu) return;
    if (compiled.hasSupplied) return diagnostics.push_back({Diagnostic::Severity::Warning, _refusal, {}, 0});
    const GpuReport::DriverSupport support =
        _report->support().value_or(GpuReport::DriverSupport{{}, false, _hasCompute.value_or(true)});
    const std::string& refusal = !_refusal.empty()                                ? _refusal
                                 : support.hasCompute || _feedbackRefusal.empty() ? support.refusal
                                                                                  : _feedbackRefusal;
    if (!refusal.empty())
        diagnostics.push_back({Diagnostic::Severity::Error, "it cannot run on the GPU: " + refusal, {}, 0});
    else if (!support.hasCompute && hasSortedEmitter(compiled))
        diagnostics.push_back({Diagnostic::Severity::Warning,
                               "without OpenGL 4.3, the GPU draws translucent particles unsorted; set 'sorted false' "
                               "on their emitters, or use the CPU",
                               {},
                               0});
}

} // namespace osgParticleLesson
