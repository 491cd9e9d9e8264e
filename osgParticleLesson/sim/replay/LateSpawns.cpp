#include "sim/replay/LateSpawns.h"

namespace osgParticleLesson {

bool addLateSpawns(Playhead& playhead, Record& record, const Record::Change& change, std::int64_t mostSteps) {
    const CompiledEffect& compiled = record.compiled();
    const std::int64_t last = playhead.step();
    const auto tiesSpawnsTogether = [](const CompiledEmitter& emitter) { return emitter.mayStop || emitter.refills; };
    if (change.stepOfOthers <= last || last - change.step > mostSteps || !playhead.timeline.spawns() ||
        !playhead.hasReachedGoal() || !playhead.timeline.backend().canCopy() || compiled.wiring.isStateful ||
        std::any_of(compiled.emitters.begin(), compiled.emitters.end(), tiesSpawnsTogether) ||
        record.overflows.last >= change.step || record.lastColliderChange >= change.step ||
        !record.isWholeAfter(change.step - 1))
        return false;

    std::vector<const SpawnPoint*> spawns;
    spawns.reserve(change.events.size());
    for (const Record::Change::Event& each : change.events) spawns.push_back(each.spawn);
    std::sort(spawns.begin(), spawns.end());
    const std::unique_ptr<Playhead> late = playhead.makeEmpty();
    late->onlySpawns = &spawns;
    late->timeline.playOnlySpawns();
    late->begin(record, {change.step, change.step}, last);
    while (late->step() < last)
        late->timeline.backend().takeStep(late->timeline, late->enterNextStep(record, {}, false));

    // Collisions are worked out from the focus, and would round differently from another.
    const bool movesFocus = late->timeline.lastFocusMove() >= 0 || playhead.timeline.lastFocusMove() >= change.step;
    if (movesFocus && (!compiled.colliders.empty() || !playhead.timeline.inputs().focus())) return false;
    if (late->timeline.lastOverflow() >= 0) return false;
    playhead.absorb(*late);
    return true;
}

} // namespace osgParticleLesson
