#include "cpu/Script.h"

#include "kernel/Analysis.h"

#include <utility>

namespace osgParticleLesson {

Script::Script(const Program& program) {
    constexpr double fewestKept = 256.0;
    constexpr double mostKept = 10000.0;
    double life = 0.0;
    bool remembers = false;
    for (const EmitterProgram& emitter : program.emitters) {
        life = std::max(life, findLongestLife(emitter) / program.step);
        remembers = remembers || emitter.refills || emitter.mayStop;
    }
    _kept = static_cast<std::size_t>(std::clamp(life + 3.0, fewestKept, mostKept));
    _keptAreEnough = !remembers && life + 3.0 <= mostKept;
}

void Script::append(PlannedStep step) {
    const std::lock_guard lock(_mutex);
    _steps.push_back(std::make_shared<const PlannedStep>(std::move(step)));
}

std::uint64_t Script::markFrame() {

    const std::lock_guard lock(_mutex);
    for (; _first + _kept < _frameEnds[0]; ++_first) _steps.pop_front();
    _frameEnds = {_frameEnds[1], _first + _steps.size()};
    return _frameEnds[1];
}

std::optional<Script::Steps> Script::read(std::uint64_t position, std::uint64_t end) const {
    const std::lock_guard lock(_mutex);
    Steps steps;
    for (std::uint64_t at = end; at > position; --at) {
        if (at <= _first && (!_keptAreEnough || steps.size() < _kept)) return std::nullopt;
        if (at <= _first) {
            PlannedStep oldest = *steps.back();
            oldest.restarts = true;
            steps.back() = std::make_shared<const PlannedStep>(std::move(oldest));
            break;
        }
        steps.push_back(_steps[at - 1 - _first]);
        if (steps.back()->restarts) break;
    }
    std::reverse(steps.begin(), steps.end());
    return steps;
}

} // namespace osgParticleLesson
