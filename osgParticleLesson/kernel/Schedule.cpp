#include "kernel/Schedule.h"

#include <cmath>

namespace osgParticleLesson {
namespace {

/// Bursts beyond this many in one leap come together at its end.
constexpr int mostJumps = 65536;

constexpr unsigned int indexBits = 32 + spawnerShift;

/// Birth n comes when the total passes n + 1/2, so that round rates never tie with the end of a step.
std::uint64_t wholeBirths(double total) { return static_cast<std::uint64_t>(std::clamp(total + 0.5, 0.0, 9e18)); }

std::uint64_t idOf(std::size_t spawner, std::uint64_t index) {
    return (std::uint64_t{spawner} << indexBits) | (index & ((std::uint64_t{1} << indexBits) - 1));
}

} // namespace

Schedule::Schedule(const Program& program, const EmitterProgram& emitter)
    : _emitter(&emitter), _step(program.step), _progress(emitter.spawners.size()) {}

/// A little late, so that a burst at a whole number of steps falls in the step that ends then.
double Schedule::endOf(std::int64_t step) const { return static_cast<double>(step) * _step + 1e-12; }

std::uint64_t Schedule::restartAfter(std::int64_t step, const ParameterValues& values) {
    std::uint64_t passed = 0;
    for (std::size_t index = 0; index < _progress.size(); ++index) {
        const Spawner& spawner = *_emitter->spawners[index];
        _progress[index] = {0.0, spawner.refills() ? 0 : wholeBirths(spawner.total(endOf(step), values))};
        passed += _progress[index].issued;
    }
    return passed;
}

void Schedule::changeParameters(std::int64_t step, const ParameterValues& before, const ParameterValues& after) {
    for (std::size_t index = 0; index < _progress.size(); ++index) {
        const Spawner& spawner = *_emitter->spawners[index];
        _progress[index].correction += spawner.total(endOf(step), before) - spawner.total(endOf(step), after);
    }
}

void Schedule::takeAction(const std::string& action, const ParameterValues& values, std::vector<Births>& births) {
    for (std::size_t index = 0; index < _progress.size(); ++index) {
        const std::uint64_t count = wholeBirths(_emitter->spawners[index]->birthsOnAction(action, values));
        if (count == 0) continue;
        births.push_back({idOf(index, _progress[index].issued), count, 0.0F, 0.0F});
        _progress[index].issued += count;
        _progress[index].correction += static_cast<double>(count);
    }
}

std::uint64_t Schedule::plan(std::size_t spawner, std::int64_t after, std::int64_t step, double share,
                             const ParameterValues& values, std::vector<Births>& births) const {
    const Spawner& rule = *_emitter->spawners[spawner];
    const double correction = _progress[spawner].correction;
    const double start = endOf(step - 1);
    const double end = share < 1.0 ? start + share * _step : endOf(step);
    std::uint64_t issued = _progress[spawner].issued;
    int jumps = 0;
    for (double from = endOf(after); from < end;) {
        const double to = ++jumps > mostJumps ? end : std::min(rule.nextJump(from), end);
        const double totalAfter = rule.total(to, values) + correction;
        if (const std::uint64_t due = wholeBirths(totalAfter); due > issued) {
            const double gained = rule.isContinuous() ? totalAfter - (rule.total(from, values) + correction) : 0.0;
            const double spacing = gained > 0.0 ? (to - from) / gained : 0.0;
            const double first = to - (totalAfter - (static_cast<double>(issued) + 0.5)) * spacing;
            births.push_back(
                {idOf(spawner, issued), due - issued,
                 static_cast<float>(std::min((start - first) / _step, static_cast<double>(step - 1 - after))),
                 static_cast<float>(-std::min(spacing / _step, static_cast<double>(step - after)))});
            issued = due;
        }
        from = to > from ? to : end;
    }
    return issued;
}

void Schedule::takeSteps(std::int64_t after, std::int64_t step, const ParameterValues& values,
                         std::vector<Births>& births) {
    for (std::size_t index = 0; index < _progress.size(); ++index)
        _progress[index].issued = plan(index, after, step, 1.0, values, births);
}

void Schedule::preview(std::int64_t step, double share, const ParameterValues& values,
                       std::vector<Births>& births) const {
    for (std::size_t index = 0; index < _progress.size(); ++index) plan(index, step - 1, step, share, values, births);
}

} // namespace osgParticleLesson
