#include "gpu/StepLog.h"

#include "kernel/Window.h"

#include <utility>

namespace osgParticleLesson {

StepLog::StepLog(const CompiledEffect& compiled) {
    constexpr double fewestKept = 256.0;
    constexpr double mostKept = 10000.0;
    const double life = findLongestWindow(compiled) / compiled.step;
    bool dependsOnOldSteps = compiled.wiring.isStateful;
    for (const CompiledEmitter& emitter : compiled.emitters) {

        dependsOnOldSteps = dependsOnOldSteps || emitter.refills || emitter.mayStop;
    }
    _kept = static_cast<std::size_t>(std::clamp(life + 3.0, fewestKept, mostKept));
    _keptAreEnough = !dependsOnOldSteps && life + 3.0 <= mostKept;
}

void StepLog::append(LoggedStep step) {
    const std::lock_guard lock(_mutex);
    _steps.push_back(std::make_shared<const LoggedStep>(std::move(step)));
}

std::uint64_t StepLog::markFrame() {
    const std::lock_guard lock(_mutex);
    for (; _first + _kept < _frameEnds[0]; ++_first) _steps.pop_front();
    _frameEnds = {_frameEnds[1], _first + _steps.size()};
    return _frameEnds[1];
}

std::optional<StepLog::Steps> StepLog::read(std::uint64_t position, std::uint64_t end) const {
    const std::lock_guard lock(_mutex);
    Steps steps;
    for (std::uint64_t at = end; at > position; --at) {
        if (at <= _first && (!_keptAreEnough || steps.size() < _kept)) return std::nullopt;
        if (at <= _first) {
            LoggedStep oldest = *steps.back();
            oldest.restarts = true;
            steps.back() = std::make_shared<const LoggedStep>(std::move(oldest));
            break;
        }
        steps.push_back(_steps[at - 1 - _first]);
        if (steps.back()->restarts) break;
    }
    std::reverse(steps.begin(), steps.end());
    return steps;
}

} // namespace osgParticleLesson
