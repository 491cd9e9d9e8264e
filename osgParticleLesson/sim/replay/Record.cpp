#include "sim/replay/Record.h"

#include "sim/Timeline.h"

namespace osgParticleLesson {

std::vector<Command> Record::clear(const osg::Matrixd& placement) {
    std::vector<Command> commands(_commands.size());
    for (std::size_t index = 0; index < commands.size(); ++index) commands[index] = std::move(_commands[index]);
    Record fresh(*_compiled);
    fresh.suppliedPath = std::move(suppliedPath);
    fresh.hasSupplied = hasSupplied;
    fresh.path.start(placement);
    *this = std::move(fresh);
    return commands;
}

/// A setting that changes again and again while the clock stands still takes one place.
bool Record::replacesLast(const Command& command) {
    constexpr std::size_t mostSearched = 16;
    for (std::size_t back = 1; !command.isEvent() && back <= std::min(_commands.size(), mostSearched); ++back) {
        Command& last = _commands[_commands.size() - back];
        if (last.time != command.time || last.span != command.span || last.isSupplied != command.isSupplied) break;
        if (!last.setsSameAs(command) || last.kind == Command::Kind::Stop) continue;
        last.value = command.value;
        last.windField = command.windField;
        return true;
    }
    return false;
}

void Record::add(std::vector<Command>& commands) {
    std::size_t kept = 0;
    for (Command& each : commands) {
        // What would have come before the first milestone can no longer be played, but a setting still holds.
        if (stepOf(each) <= _first.step) {
            if (each.kind != Command::Kind::Spawn) loseUpTo(noStep);
            if (each.isEvent()) continue;
            each.time = timeOf(*_compiled, _first.step);
        }
        const std::int64_t step = stepOf(each);
        _lastCommandStep = std::max(_lastCommandStep, step);
        _changesParameters = _changesParameters || each.kind == Command::Kind::Parameter;
        if (each.kind == Command::Kind::Parameter) _window.include(*_compiled, each.index, each.value.x());
        if (const StepRange* const rest = each.isSupplied ? unread.find(step - 1, step) : nullptr;
            rest && path.jumpBefore(rest->last))
            guessed.add({step, rest->last});
        const std::int64_t stepOfOthers = _change.stepOfOthers;
        noteChange(step);
        forgetMilestonesFrom(step - 1);
        if (each.isSupplied && each.spawn) _change.stepOfOthers = stepOfOthers;
        if (each.isSupplied && each.isEvent()) _change.events.push_back({step, each.index, each.spawn.get()});
        if (kept == 0 && replacesLast(each)) continue;
        if (&commands[kept++] != &each) commands[kept - 1] = std::move(each);
    }

    // The merge runs from the end, so it moves only the commands that are later than the first new one.
    std::size_t old = _commands.size();
    for (std::size_t count = 0; count < kept; ++count) _commands.append();
    for (std::size_t place = _commands.size(); kept > 0;)
        _commands[--place] = std::move(old > 0 && _commands[old - 1].time > commands[kept - 1].time ? _commands[--old]
                                                                                                    : commands[--kept]);
    commands.clear();
}

std::int64_t Record::longestWindow() {
    const ParameterValues& first = _first.controls.values;
    for (std::size_t index = 0; index < first.size(); ++index) _window.include(*_compiled, index, first[index]);
    return _window.steps(*_compiled);
}

Controls Record::controlsAfter(std::int64_t step) const {
    const Milestone& milestone = milestoneFor(step);
    Controls controls = milestone.controls;
    for (std::size_t index = firstAfter(milestone.step), end = firstAfter(step); index < end; ++index)
        _commands[index].applyTo(controls);
    return controls;
}

Controls Record::controlsAt(double time) const {
    // A milestone may have the settings of the step after it.
    const Milestone& milestone = milestoneFor(stepAt(*_compiled, time) - 1);
    Controls controls = milestone.controls;
    for (std::size_t index = firstAfter(milestone.step); index < _commands.size() && _commands[index].time <= time;
         ++index)
        if (_commands[index].isInForceAt(time)) _commands[index].applyTo(controls);
    return controls;
}

osg::Matrixd Record::placementAfter(std::int64_t step) const {
    if (!suppliedPath) return path.endOf(step);
    const osg::Matrixd placement = suppliedPath(timeOf(*_compiled, std::max<std::int64_t>(step, 0)));
    return isUsablePlacement(placement) ? placement : path.endOf(step);
}

const Milestone& Record::milestoneFor(std::int64_t step) const {
    const std::size_t count = _milestones.countWhile([&](const Milestone& each) { return each.step <= step; });
    return count == 0 ? _first : _milestones[count - 1];
}

/// A replay passes over up to this many steps before its first.
std::int64_t Record::milestoneInterval() const {
    return static_cast<std::int64_t>(std::clamp(4.0 / _compiled->step, 16.0, 1024.0));
}

void Record::offerMilestone(const Timeline& timeline) {
    const std::int64_t step = timeline.step();
    const std::int64_t last = milestoneFor(noStep).step;
    const std::int64_t command = hasCommandsAfter(last) ? stepOf(_commands[firstAfter(last)]) : noStep;
    const bool hasChanged = command <= step + 1 || (_compiled->birthsFollowTravel &&
                                                    nextMoveAfter(std::max(last, path.knownFrom())) <= step + 1);
    _nextMilestoneStep = std::max(last, step) + milestoneInterval();
    if (step <= last || !hasChanged) return;

    // Inputs that change once need no more room than this, and those that go on changing then allocate nothing.
    constexpr std::size_t inUsualHistory = 24;
    if (_milestones.size() == 1) _milestones.reserve(inUsualHistory);
    timeline.describe(_milestones.append());
}

void Record::forgetMilestonesFrom(std::int64_t step) {
    if (_milestones.empty() || _milestones.back().step < step) return;
    _milestones.truncate(_milestones.countWhile([&](const Milestone& each) { return each.step < step; }));
    _nextMilestoneStep = milestoneFor(noStep).step + milestoneInterval();
}

void Record::noteChange(std::int64_t step) {
    _change.step = std::min(_change.step, step);
    _change.stepOfOthers = std::min(_change.stepOfOthers, step);
}

void Record::takeChange(Change& taken) {
    taken.step = std::exchange(_change.step, noStep);
    taken.stepOfOthers = std::exchange(_change.stepOfOthers, noStep);
    taken.events.assign(_change.events.begin(), _change.events.end());
    _change.events.clear();
}

void Record::forgetAfter(double time) {
    const std::int64_t step = stepAt(*_compiled, time);
    std::int64_t changed = path.nextMoveAfter(step);
    std::size_t kept = firstAfter(step);
    for (std::size_t index = kept; index < _commands.size(); ++index) {
        Command& each = _commands[index];
        if (!each.isSupplied && !each.isInForceAt(time)) changed = std::min(changed, stepOf(each));
        else if (kept++ != index) _commands[kept - 1] = std::move(each);
    }
    for (std::size_t index = kept; index < _commands.size(); ++index) _commands[index].release();
    _commands.truncate(kept);
    _lastCommandStep = std::min(_lastCommandStep, _commands.empty() ? _first.step : stepOf(_commands.back()));
    path.forgetAfter(step);
    guessed.forgetAfter(step);
    unread.forgetAfter(step);
    if (changed != noStep) {
        noteChange(changed);
        forgetMilestonesFrom(changed - 1);
    }
    if (_first.step <= step) return;

    // The record starts again here, from controls that are not surely those of the time.
    loseUpTo(noStep);
    noteChange(-1);
    _milestones.truncate(0);
    _first = {-1, _first.controls, {}, {}};
    _lastCommandStep = _commands.empty() ? -1 : stepOf(_commands.back());
    _nextMilestoneStep = 0;
}

void Record::forgetBefore(std::int64_t step) {
    // A supplied past is usually short, and a command may yet be supplied for any time in it.
    constexpr std::size_t fewCommands = 1024;
    const bool keepsCommands = hasSupplied && _first.step < 0 && _commands.size() < fewCommands;
    const std::size_t newest = keepsCommands ? 1 : 0;
    for (; _milestones.size() > newest && _milestones[newest].step <= step; _milestones.popFront())
        if (!keepsCommands) std::swap(_first, _milestones[0]);
    for (; !_commands.empty() && stepOf(_commands[0]) <= _first.step; _commands.popFront()) {
        loseUpTo(stepOf(_commands[0]) - (_commands[0].isEvent() ? 0 : 1));
        _commands[0].release();
    }
    if (_commands.empty()) _commands = {};
    guessed.forgetBefore(step);
    unread.forgetBefore(step);
    if (_compiled->birthsFollowTravel && suppliedPath) loseUpTo(_first.step);
    path.forgetBefore(_compiled->birthsFollowTravel ? std::min(step, milestoneFor(step).step) : step);
}

bool Record::isWholeAfter(std::int64_t step) const {
    const std::int64_t pathFrom = _compiled->birthsFollowTravel ? std::min(step, milestoneFor(step).step) : step;
    return step >= _lostUntil && pathFrom >= path.knownFrom();
}

} // namespace osgParticleLesson
