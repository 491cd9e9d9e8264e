#include "sim/replay/Playhead.h"

namespace osgParticleLesson {

Playhead::Playhead(const Playhead& other, std::unique_ptr<Backend> backend)
    : isValid(other.isValid), _isExact(other._isExact), _startedAtMilestone(other._startedAtMilestone),
      _hasLostPlace(other._hasLostPlace), _goal(other._goal), _lastWrongStep(other._lastWrongStep), _plan(other._plan),
      timeline(other.timeline, std::move(backend)) {}

std::unique_ptr<Playhead> Playhead::makeEmpty() {
    return std::make_unique<Playhead>(timeline.compiled(), timeline.backend().makeEmpty(), timeline.present());
}

std::unique_ptr<Playhead> Playhead::copy() const try {
    return std::unique_ptr<Playhead>(new Playhead(*this, timeline.backend().copy()));
} catch (const std::bad_alloc&) {
    return nullptr;
}

void Playhead::begin(Record& record, const SeekPlan& plan, std::int64_t goal) {
    const std::int64_t before = plan.opening < 0 ? plan.firstBirths - 1 : -1;
    const Milestone& milestone = record.milestoneFor(before);
    _startedAtMilestone = milestone.step <= before;
    timeline.restart(milestone, before);
    timeline.jumpTo(record.placementAfter(step()));
    skipTo(record, before);
    timeline.beginParticles();
    _isExact = plan.isExact && record.isWholeAfter(before);
    _plan = plan;
    _goal = goal;
    _lastWrongStep = -1;
    _restsSince = noStep;
    _hasLostPlace = false;
    isValid = true;
}

/// Gives the timeline the settings that act up to that step, and with `withEvents` the step's own events.
void Playhead::giveCommands(const Record& record, std::int64_t step, bool withEvents) {
    const Ring<Command>& commands = record.commands();
    std::optional<Controls> controls;
    for (std::size_t index = record.firstAfter(this->step()); index < commands.size(); ++index) {
        const Command& each = commands[index];
        const std::int64_t own = record.stepOf(each);
        if (own > step) break;
        if (!each.isEvent()) each.applyTo(controls ? *controls : controls.emplace(timeline.controls()));
        else if (own < step || !withEvents) continue;
        else if (!each.spawn) timeline.addAction(each.index);
        else
            timeline.addSpawn(*each.spawn, !onlySpawns || std::binary_search(onlySpawns->begin(), onlySpawns->end(),
                                                                             each.spawn.get()));
    }
    if (controls) timeline.setControls(*controls);
}

void Playhead::givePath(const Record& record, std::int64_t step, std::optional<double> colliderShare) {
    if (std::exchange(_hasLostPlace, false) || step > this->step() + 1)
        timeline.jumpTo(record.placementAfter(step - 1));
    if (record.nextMoveAfter(step - 1) > step) return timeline.stay(colliderShare);
    if (const std::optional<osg::Matrixd> start = record.path.jumpBefore(step)) timeline.jumpTo(*start);
    timeline.moveTo(record.placementAfter(step), colliderShare);
}

void Playhead::offerMilestone(Record& record) const {
    if (step() >= record.nextMilestoneStep() && _startedAtMilestone && step() >= 0) record.offerMilestone(timeline);
}

/// Advances without creating particles. Births are still counted, because the ids of later ones depend on them.
void Playhead::skipTo(Record& record, std::int64_t last) {
    const Ring<Command>& commands = record.commands();
    while (step() < last) {
        offerMilestone(record);
        std::int64_t quiet = last;
        if (record.compiled().birthsFollowTravel)
            quiet = std::min(quiet, record.nextMoveAfter(std::max(step(), record.path.knownFrom())) - 1);

        // Spawns only move the focus, so they do not end a quiet stretch.
        const std::size_t first = record.firstAfter(step());
        std::size_t end = first;
        while (end < commands.size() && commands[end].spawn && record.stepOf(commands[end]) <= quiet) ++end;
        if (end < commands.size()) quiet = std::min(quiet, record.stepOf(commands[end]) - 1);
        if (end > first && record.nextMilestoneStep() > step()) quiet = std::min(quiet, record.nextMilestoneStep());
        if (quiet <= step()) {
            giveCommands(record, step() + 1, true);
            givePath(record, step() + 1, {});
            timeline.skipStep();
            continue;
        }
        for (std::size_t index = first; index < end && record.stepOf(commands[index]) <= quiet; ++index) {
            const std::int64_t own = record.stepOf(commands[index]);
            timeline.addSpawn(*commands[index].spawn);
            if (index + 1 == end || record.stepOf(commands[index + 1]) > own)
                timeline.skipSpawns(record.placementAfter(own));
        }
        timeline.skipTo(quiet);
        timeline.jumpTo(record.placementAfter(quiet));
    }
}

Step Playhead::enterNextStep(Record& record, std::optional<double> colliderShare, bool mayKeepHits, MarkSink* marks) {
    if (_plan.opening >= 0 && step() >= _plan.opening) {
        _plan.opening = -1;
        giveCommands(record, _plan.firstBirths - 1, false);
        timeline.skipTo(_plan.firstBirths - 1);
        _hasLostPlace = true;
    }
    if (isValid) offerMilestone(record);
    const std::int64_t next = _plan.opening < 0 ? std::max(step() + 1, _plan.firstStep) : step() + 1;
    if (record.hasCommandsAfter(step())) giveCommands(record, next, true);
    givePath(record, next, colliderShare);
    if (record.guessed.find(step(), next) || (!colliderShare && next <= record.lastColliderChange))
        _lastWrongStep = next;
    _restsSince = noStep;
    return timeline.enterStep(next, mayKeepHits && next > _goal, marks);
}

void Playhead::lookAhead(const Record& record, double time) {
    if (const std::optional<osg::Matrixd> start = record.path.jumpBefore(step() + 1)) {
        timeline.jumpTo(*start);
        _hasLostPlace = false;
    }
    if (!record.hasCommandsAfter(step())) return;
    const Ring<Command>& commands = record.commands();
    std::optional<Controls> controls;
    for (std::size_t index = record.firstAfter(step()); index < commands.size() && commands[index].time <= time;
         ++index)
        if (!commands[index].isEvent() && commands[index].isInForceAt(time))
            commands[index].applyTo(controls ? *controls : controls.emplace(timeline.controls()));
    if (controls) timeline.setControls(*controls);
}

void Playhead::readAgain(const Record& record) {
    timeline.setControls(record.controlsAfter(step()));
    if (const osg::Matrixd placement = record.placementAfter(step()); placement != timeline.placement())
        timeline.jumpTo(placement);
    _hasLostPlace = false;
}

void Playhead::restAt(std::int64_t step) {
    _restsSince = std::min(_restsSince, std::max(this->step(), _goal));
    _plan = {};
    _hasLostPlace = true;
    timeline.restAt(step);
}

} // namespace osgParticleLesson
