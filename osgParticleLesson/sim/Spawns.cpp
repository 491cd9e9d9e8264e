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

void Spawns::add(const SpawnPoint& point, bool isPlayed) {
    std::uint32_t hash = 0;
    const auto mix = [&](const auto& vector) {
        for (int index = 0; index < vector.num_components; ++index) {
            const auto high = static_cast<float>(vector[index]);
            hash = hashMix(hashMix(hash + bitsOf(high)) + bitsOf(static_cast<float>(vector[index] - high)));
        }
    };
    for (const osg::Vec3d& vector : {osg::Vec3d(point.position), osg::Vec3d(point.normal), osg::Vec3d(point.velocity)})
        mix(vector);
    mix(point.color);
    _waiting.push_back({point, hash, isPlayed});
}

std::optional<osg::Vec3d> Spawns::findWaitingBeyond(const osg::Matrixd& placement,
                                                    const std::optional<osg::Vec3d>& focus, double metres) const {
    std::optional<osg::Vec3d> found;
    for (const Waiting& each : _waiting)
        if (const osg::Vec3d place = each.point.position * placement;
            (!focus || (place - *focus).length2() > metres * metres) && (!found || *found < place))
            found = place;
    return found;
}

void Spawns::absorb(Spawns& other) {
    std::move(other._playing.begin(), other._playing.end(), std::back_inserter(_playing));
    std::size_t own = _lastSteps.size();
    std::size_t others = other._lastSteps.size();
    for (std::size_t count = 0; count < others; ++count) _lastSteps.append();
    for (std::size_t place = _lastSteps.size(); others > 0;)
        _lastSteps[--place] = own > 0 && _lastSteps[own - 1] > other._lastSteps[others - 1]
                                  ? _lastSteps[--own]
                                  : other._lastSteps[--others];
}

void Spawns::beginStep(const Timeline& timeline, std::int64_t step) {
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

    // Equal spawns take consecutive numbers, and one that has come late takes the last.
    std::sort(_waiting.begin(), _waiting.end(), [](const Waiting& one, const Waiting& other) {
        return std::pair(one.hash, one.isPlayed) < std::pair(other.hash, other.isPlayed);
    });
    std::uint32_t twins = 0;
    for (auto due = _waiting.begin(); due != _waiting.end(); ++due) {
        twins = due != _waiting.begin() && due->hash == (due - 1)->hash ? twins + 1 : 0;
        if (timeline.hasEndedBirths() || !due->isPlayed) continue;

        // Number 0 is the node's own.
        const std::uint32_t number =
            (hashMix(due->hash + static_cast<std::uint32_t>(step)) + twins) % generationMask + 1;
        const auto inNode =
            std::make_shared<SpawnFrame>(due->point, std::max(static_cast<double>(step - 1) * compiled.step, 0.0));
        inNode->setUpright(uprightAt(timeline.globe(), due->point.position * timeline.placement()));
        const auto inWorld = std::make_shared<const SpawnFrame>(inNode->transformed(timeline.placement(), true));
        Playing& spawn = _playing.emplace_back(Playing{step - 1, number, inNode, inWorld, {}});
        for (std::uint32_t index = 0; index < compiled.emitters.size(); ++index) {
            Schedule& schedule =
                spawn.emitters.emplace_back(Emitter{Schedule(compiled, compiled.emitters[index])}).schedule;
            schedule.setShare(-1, timeline.schedule(index).share(), values);
            schedule.restartAfter(-1, values, hashMix(hashMix(hashMix(timeline.seed()) + number) + index),
                                  timeline.settings().placeHash);
        }
    }
    _waiting.clear();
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

        if (compiled.marking) {
            claim(spawn, compiled, compiled.marking->room, first, births);
            continue;
        }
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

} // namespace osgParticleLesson
