#include "scene/BackendChoice.h"

#include "gpu/Plan.h"
#include "render/Batches.h"

#include <algorithm>

namespace osgParticleLesson {
namespace {

using Backend = ParticleNode::Backend;

bool hasSortedEmitter(const Program& program) {
    return std::any_of(program.emitters.begin(), program.emitters.end(), wantsSorting);
}

/// No one can tell how many births actions or travel will ask for, and the CPU copes best with a crowded pool.
bool hasUnforeseenBirths(const Program& program, const ParameterValues& values) {
    for (const EmitterProgram& emitter : program.emitters) {
        for (const std::unique_ptr<Spawner>& spawner : emitter.spawners) {
            const auto bursts = [&](const std::string& action) {
                return spawner->birthsOnAction(action, values) > 0.0;
            };
            if (spawner->birthsPerMeter(values) > 0.0 ||
                std::any_of(program.actions.begin(), program.actions.end(), bursts))
                return true;
        }
    }
    return false;
}

} // namespace

bool BackendChoice::wantsGpu(const Program& program, const Simulation& current) {
    _refusal.clear();
    if (backend == Backend::Cpu) return false;
    ParameterValues values;
    for (const Parameter& parameter : program.parameters)
        values.push_back(std::clamp(current.getParameter(parameter.name).value_or(parameter.value), parameter.minimum,
                                    parameter.maximum));
    _refusal = findGpuRefusal(program, values);
    if (backend == Backend::Gpu) return true;
    if (hasSortedEmitter(program) || hasUnforeseenBirths(program, values)) _refusal = "it is better on the CPU";
    return _refusal.empty() && _driverIsFit.value_or(false);
}

bool BackendChoice::hear(const GpuReport& report) {
    const std::optional<bool> wasFit = _driverIsFit;
    if (const auto verdict = backend == Backend::Auto ? report.verdict() : std::nullopt)
        _driverIsFit = verdict->refusal.empty() && !verdict->isSoftware;
    return _driverIsFit != wasFit;
}

bool BackendChoice::needsPass(bool onGpu) const {
    return _refusal.empty() && (onGpu || (backend == Backend::Auto && !_driverIsFit));
}

void BackendChoice::diagnose(const Program& program, const GpuReport& report, Diagnostics& diagnostics) const {
    if (backend != Backend::Gpu) return;
    const std::string refusal = _refusal.empty() ? report.verdict().value_or(GpuReport::Verdict()).refusal : _refusal;
    if (!refusal.empty())
        diagnostics.push_back({Diagnostic::Severity::Error, "it cannot run on the GPU: " + refusal, {}, 0});
    else if (hasSortedEmitter(program))
        diagnostics.push_back(
            {Diagnostic::Severity::Warning,
             "the GPU draws translucent particles unsorted; set 'sorted false' on their emitters, or use the CPU",
             {},
             0});
}

} // namespace osgParticleLesson
