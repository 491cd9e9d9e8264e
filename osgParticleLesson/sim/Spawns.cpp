#include "sim/Spawns.h"

#include "sim/Timeline.h"

namespace osgParticleLesson {

double Spawns::findDuration(const CompiledEffect& compiled, const ParameterValues& values) {
    double longest = 0.0;
    for (const CompiledEmitter& emitter : compiled.emitters)
        for (const std::unique_ptr<BirthSource>& birthSource : emitter.birthSources)
            if (birthSource->playsInSpawns(values)) longest = std::max(longest, birthSource->lastBirth());
    return longest;
}

void Spawns::restart(std::int64_t step) {
    _playing.clear();
    _lastSteps.truncate(0);
    for (Waiting& each : _waiting) each.step = step;
    count = 0;
}

std::optional<osg::Vec3d> Spawns::beginStep(const Timeline& timeline, std::int64_t step) {
    const CompiledEffect& compiled = *timeline.compiled();
    const ParameterValues& values = timeline.parameters();
    const double duration = _playing.empty() ? 0.0 : findDuration(compiled, values) / compiled.step;
    const auto isOver = [&](const Playing& spawn) {
        return timeline.hasEndedBirths() || static_cast<double>(step - 1 - spawn.origin) >= duration;
    };
    for (const Playing& spawn : _playing)
        if (isOver(spawn)) _lastSteps.append() = step - 1;
    _playing.erase(std::remove_if(_playing.begin(), _playing.end(), isOver), _playing.end());
    while (!_lastSteps.empty() && step - _lastSteps[0] > timeline.longestWindow()) _lastSteps.popFront();

    std::optional<osg::Vec3d> place;
    auto due = _waiting.begin();
    for (; due != _waiting.end() && due->step <= step; ++due) {
        // Number 0 is the node's own.
        const std::uint32_t number = count++ % generationMask + 1;
        if (timeline.hasEndedBirths()) continue;
        const auto inNode =
            std::make_shared<SpawnFrame>(*due->point, std::max(static_cast<double>(step - 1) * compiled.step, 0.0));
        inNode->setUpright(
            uprightAt(timeline.conditions().globe.get(), due->point->position * timeline.path().atStep()));
        const auto inWorld = std::make_shared<const SpawnFrame>(inNode->transformed(timeline.path().atStep(), true));
        Playing& spawn = _playing.emplace_back(Playing{step - 1, number, inNode, inWorld, {}});
        for (std::uint32_t index = 0; index < compiled.emitters.size(); ++index) {
            Schedule& schedule =
                spawn.emitters.emplace_back(Emitter{Schedule(compiled, compiled.emitters[index])}).schedule;
            schedule.setShare(-1, timeline.schedule(index).share(), values);
            schedule.restartAfter(-1, values, hashMix(hashMix(hashMix(timeline.seed()) + number) + index),
                                  timeline.settings().placeHash);
        }
        place = inWorld->origin();
    }
    _waiting.erase(_waiting.begin(), due);
    return place;
}

void Spawns::changeParameters(std::int64_t step, const ParameterValues& before, const ParameterValues& after) {
    for (Playing& spawn : _playing)
        for (Emitter& emitter : spawn.emitters) emitter.schedule.changeParameters(step - spawn.origin, before, after);
}

/// Gives the births from index `first` on the spawn's number and frame. Refills, and births beyond `room`, are dropped.
void Spawns::claim(const Playing& spawn, const CompiledEmitter& emitter, std::uint64_t room, std::size_t first,
                   std::vector<Births>& births) {
    std::size_t kept = first;
    for (std::size_t index = first; index < births.size(); ++index) {
        Births each = births[index];
        each.count = emitter.birthSources[each.firstId >> birthIndexBits]->refills() ? 0 : std::min(each.count, room);
        if (each.count == 0) continue;
        room -= each.count;
        each.firstId += std::uint64_t{spawn.number} << 32U;
        each.spawn = emitter.world ? spawn.inWorld : spawn.inNode;
        births[kept++] = std::move(each);
    }
    births.resize(kept);
}

void Spawns::takeBirths(const Timeline& timeline, std::size_t emitter, std::int64_t previous, std::int64_t step,
                        std::vector<Births>& births) {
    const CompiledEmitter& compiled = timeline.compiled()->emitters[emitter];
    const auto life =
        static_cast<std::int64_t>(std::ceil(std::min(findLongestLife(compiled), 1e9) / timeline.compiled()->step));
    for (Playing& spawn : _playing) {
        auto& [schedule, living] = spawn.emitters[emitter];
        const std::size_t first = births.size();
        schedule.takeSteps(previous > spawn.origin ? previous - spawn.origin : -1, step - spawn.origin, 0.0,
                           timeline.parameters(), births);
        if (births.size() == first) continue;

        living.erase(living.begin(),
                     std::find_if(living.begin(), living.end(), [&](const auto& run) { return run.first > step; }));
        std::uint64_t room = compiled.capacity;
        for (const auto& [lastStep, alive] : living) room -= alive;
        claim(spawn, compiled, room, first, births);
        for (std::size_t index = first; index < births.size(); ++index)
            living.emplace_back(step + life, births[index].count);
    }
}

void Spawns::previewBirths(const Timeline& timeline, std::size_t emitter, std::int64_t step, double lead,
                           std::vector<Births>& births) const {
    const CompiledEmitter& compiled = timeline.compiled()->emitters[emitter];
    for (const Playing& spawn : _playing) {
        const std::size_t first = births.size();
        spawn.emitters[emitter].schedule.preview(step - spawn.origin, lead, 0.0, timeline.parameters(), births);
        claim(spawn, compiled, compiled.capacity, first, births);
    }
}

osg::BoundingBoxd Spawns::waitingBox() const {
    osg::BoundingBoxd box;
    for (const Waiting& each : _waiting) box.expandBy(each.point->position);
    return box;
}

} // namespace osgParticleLesson
