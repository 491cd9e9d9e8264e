#include "sim/replay/History.h"

#include <utility>

namespace osgParticleLesson {
namespace {

bool isSameEvent(const Command& one, const Command& other) {
    constexpr double nearest = 0.01;
    return one.setsSameAs(other) && (!one.spawn || (one.spawn->position - other.spawn->position).length() < nearest);
}

} // namespace

void History::addPlayed(const Command& command) {
    const std::size_t first = checkpoints.empty() ? 0 : checkpoints.back().commandsBefore - forgotten;
    for (std::size_t index = played; !command.isEvent() && index-- > first && commands[index].until < 0.0;) {
        if (!commands[index].setsSameAs(command)) continue;
        commands[index].value = command.value;
        return;
    }
    commands.insertAt(played++) = command;
}

bool History::addSupplied(const Command& command, std::int64_t playedStep) {
    hasSupplied = true;
    const std::size_t place = commands.countWhile(
        [&](const Command& each) { return std::pair(each.step, each.time) <= std::pair(command.step, command.time); });
    commands.insertAt(place) = command;
    const std::size_t valid = checkpoints.countWhile(
        [&](const Checkpoint& each) { return each.step < command.step && each.commandsBefore <= forgotten + place; });
    checkpoints.truncate(std::max<std::size_t>(valid, 1));
    if (valid == 0 && !checkpoints.empty()) checkpoints[0].step = std::min(checkpoints[0].step, command.step - 1);
    if (place >= played) return command.step <= playedStep;
    ++played;
    return true;
}

void History::closeCommands(double until) {
    for (std::size_t index = played; index-- > 0 && (commands[index].until < 0.0 || commands[index].isSupplied);) {
        if (commands[index].isSupplied && commands[index].step < commands[played - 1].step) break;
        if (commands[index].until < 0.0) commands[index].until = until;
    }
}

void History::takeBackNewest(bool onlyEvents) {
    std::size_t first = played;
    while (first > 0 && commands[first - 1].until < 0.0) --first;
    std::size_t kept = first;
    for (std::size_t index = first; index < commands.size(); ++index) {
        if (index < played && (commands[index].isEvent() || !onlyEvents)) unresolved.push_back(commands[index]);
        else commands[kept++] = Command(commands[index]);
    }
    played -= commands.size() - kept;
    commands.truncate(kept);
}

bool History::findRepeat(const Command& command, double from, double to, const osg::Vec3d& current) {
    // Frames fall at other times when they are played again, so a command may be a frame early or late.
    const double slack = std::min(to - from, 0.1) + 0.02;
    osg::BoundingBoxd seen(current, current);
    std::size_t index = played;
    while (index > 0 && std::max(commands[index - 1].time, commands[index - 1].until) >= from - slack) --index;
    for (; index < commands.size() && commands[index].time <= to + slack; ++index) {
        Command& recorded = commands[index];
        if (!isSameEvent(recorded, command)) continue;
        if (command.isEvent() && !std::exchange(recorded.isRepeated, true)) return true;
        seen.expandBy(recorded.value);
    }

    // A setting that lies between two recorded values counts as the same curve, sampled at another moment.
    return !command.isEvent() && seen.contains(command.value, 1e-9);
}

void History::discardFuture(std::int64_t step) {
    std::size_t kept = played;
    for (std::size_t index = played; index < commands.size(); ++index)
        if (commands[index].isSupplied) commands[kept++] = Command(commands[index]);
    commands.truncate(kept);
    path.forgetAfter(step);
    const std::size_t valid = checkpoints.countWhile(
        [&](const Checkpoint& each) { return each.step <= step && each.commandsBefore <= forgotten + played; });
    checkpoints.truncate(std::max<std::size_t>(valid, 1));
    checkpoints[0].step = std::min(checkpoints[0].step, step);
}

void History::forgetBefore(std::int64_t step, bool keepsTravel) {
    // A supplied past is usually short, and all of it can then be played again from the start.
    constexpr std::size_t fewCommands = 1024;
    const std::size_t oldest = hasSupplied && lostUntil < 0 && commands.size() < fewCommands ? 1 : 0;
    while (checkpoints.size() > oldest + 1 && checkpoints[oldest + 1].step <= step) {
        if (oldest == 1) std::swap(checkpoints[0], checkpoints[1]);
        else if (keepsTravel && suppliedPath) lostUntil = checkpoints[1].step;
        checkpoints.popFront();
    }
    for (; forgotten < checkpoints[0].commandsBefore; ++forgotten, --played) {
        lostUntil = std::max(lostUntil, commands[0].step - (commands[0].isEvent() ? 0 : 1));
        commands[0].spawn.reset();
        commands.popFront();
    }
    if (commands.empty()) commands = {};
    lostUntil = std::max(lostUntil, path.forgetBefore(keepsTravel ? std::min(step, checkpoints[0].step + 1) : step));
}

const History::Checkpoint& History::checkpointFor(std::int64_t step) const {
    const std::size_t count = checkpoints.countWhile([&](const Checkpoint& each) { return each.step <= step; });
    return checkpoints[std::max<std::size_t>(count, 1) - 1];
}

bool History::changesParameters() const {
    for (std::size_t index = 0; index < commands.size(); ++index)
        if (commands[index].kind == Command::Kind::Parameter) return true;
    return false;
}

} // namespace osgParticleLesson
