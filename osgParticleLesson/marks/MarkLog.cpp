#include "marks/MarkLog.h"

#include "cpu/CpuBackend.h"

namespace osgParticleLesson {
namespace {

/// The most steps before the present whose marks are looked for, if births never end. Those that need particles cost
/// far more.
constexpr std::int64_t mostStepsOfBirths = 36'000;
constexpr std::int64_t mostStepsOfParticles = 3'600;

/// The seconds of a frame after which a replay waits for the next, and the steps that it takes in any case.
constexpr double replaySeconds = 0.013;
constexpr int fewestReplaySteps = 8;

constexpr double longestFrame = 0.25; ///< Seconds.

/// For CompiledEffect::derived().
struct MarkHorizon {
    explicit MarkHorizon(const CompiledEffect& compiled) {
        double seconds = 0.0;
        for (const CompiledEmitter& emitter : compiled.emitters) {
            if (emitter.marking) seconds = std::max(seconds, findLongestLife(emitter));
            for (const std::unique_ptr<BirthSource>& source : emitter.birthSources)
                isEndless = isEndless || ((emitter.marking || compiled.marksNeedParticles) &&
                                          (source->refills() || source->lastBirth() == never));
        }
        lifeSteps = static_cast<std::int64_t>(std::ceil(std::min(seconds, latestTime) / compiled.step)) + 1;
    }

    std::int64_t lifeSteps = 0;
    bool isEndless = false;
};

} // namespace

/// The play of one gap.
struct MarkLog::Replay {
    Replay(const Timeline& shown, const StepRange& steps)
        : gap(steps), playhead(shown.compiled(), std::make_unique<CpuBackend>(*shown.compiled()), shown.present()) {
        births.lists = &lists;
    }

    StepRange gap;
    Playhead playhead;
    std::vector<MarkList> lists;
    MarkBirths births;
};

MarkLog::MarkLog(Player& player) : _player(player) {
    openSource();
    _player.setMarkKeeper(this);
}

MarkLog::~MarkLog() {
    _player.setMarkKeeper(nullptr);
    publish();
    if (_isPublished) _store->close(*_source);
}

void MarkLog::openSource() {
    static std::atomic<std::uint32_t> origins{0};
    publish();
    const std::shared_ptr<MarkSource> last = std::exchange(_source, std::make_shared<MarkSource>());
    _births = {};
    _births.lists = &_source->lists;
    _births.origin = _source->origin = ++origins;
    if (!last) return;
    static_cast<MarkSetting&>(*_source) = *last;
    _source->predecessor = _isPublished ? last->origin : last->predecessor;
    if (std::exchange(_isPublished, false)) _store->close(*last);
}

void MarkLog::publish() {
    if (_isPublished || !_births.hasAdded || !_store) return;
    _isPublished = true;
    _store->add(_source);
}

void MarkLog::join(std::shared_ptr<MarkStore> store) {
    if (_isPublished) openSource();
    _source->predecessor = 0;
    _store = std::move(store);
    _clearings = _store->clearings();
    _clearedUpTo.reset();
}

void MarkLog::followClock(double hostTime, double time, double speed) {
    _source->hostTime = hostTime;
    _source->time = time;
    _source->speed = speed;
    _source->history = std::max(_player.settings().historyLength, Player::usualHistory);
    const Globe* const globe = _player.timeline().globe();
    _source->isOnGlobe = globe && globe->flatness > 0.0;
}

std::size_t MarkLog::countOf(std::size_t emitter) const {
    std::size_t count = 0;
    for (const MarkList& list : _source->lists)
        for (std::size_t index = 0; list.emitter() == emitter && index < list.size(); ++index)
            count += list[index].showsAt(_player.time()) ? 1 : 0;
    return count;
}

MarkSink* MarkLog::enterStep(std::int64_t step, bool isValid) {
    if (step <= _lastStep) return nullptr;
    _lastStep = step;
    if (isValid) _known.add({step, step});
    return &_births;
}

void MarkLog::noteRest(std::int64_t after, std::int64_t upTo) {
    if (upTo > std::max(after, _lastStep)) _known.add({std::max(after, _lastStep) + 1, upTo});
    _lastStep = std::max(_lastStep, upTo);
}

void MarkLog::forgetAfter(std::int64_t step) {
    _known.forgetAfter(step);
    if (_replay && _replay->gap.last > step) _replay.reset();
    if (step >= _lastStep) return;
    _lastStep = step;
    for (MarkList& list : _source->lists) {
        list.removeSteps(step + 1, noStep);
        list.settle();
    }
}

/// The marks up to the present stand in until their steps have been played again.
void MarkLog::noteChange(std::int64_t step, std::int64_t present) {
    forgetAfter(std::max(step - 1, present));
    _known.forgetAfter(step - 1);
    if (_replay && _replay->playhead.step() >= step) _replay.reset();
}

void MarkLog::noteRestart(Restart restart, std::int64_t present) {
    if (restart == Restart::Repeats && _isPublished && !_repeated) {
        _repeated = std::make_shared<MarkSource>();
        static_cast<MarkSetting&>(*_repeated) = *_source;
        _repeated->lists.swap(_source->lists);
    }
    if (restart == Restart::Repeats) _source->lists.clear();
    else openSource();
    _replay.reset();
    _clearedUpTo.reset();
    _known = {};
    _lastStep = restart == Restart::Continues ? present : -1;
    if (_lastStep >= 0) _known.add({0, _lastStep});
}

std::optional<StepRange> MarkLog::findGap() const {
    const CompiledEffect& compiled = *_player.compiled();
    const std::int64_t present = _player.timeline().step();
    if (!_known.findGap(0, present)) return std::nullopt;
    const auto& horizon = compiled.derived<MarkHorizon>();
    std::int64_t steps = horizon.lifeSteps;
    if (horizon.isEndless && !_player.settings().spawnsOnly)
        steps = std::min(steps, compiled.marksNeedParticles ? mostStepsOfParticles : mostStepsOfBirths);
    return _known.findGap(std::max<std::int64_t>(present - steps, 0), present);
}

void MarkLog::startReplay(const StepRange& gap) {
    const CompiledEffect& compiled = *_player.compiled();
    _replay = std::make_unique<Replay>(_player.timeline(), gap);
    _replay->births.origin = _source->origin;
    const double spawnSteps =
        compiled.variant.spawns ? std::ceil(Spawns::findDuration(compiled, _player.parameters()) / compiled.step) + 1.0
                                : 0.0;
    const std::int64_t first = std::max<std::int64_t>(
        gap.first - static_cast<std::int64_t>(std::min<double>(spawnSteps, mostStepsOfBirths)), 0);
    const SeekPlan plan = compiled.marksNeedParticles && gap.first > 0 ? _player.replayer().planReplay(gap.first - 1)
                                                                       : SeekPlan{first, first};
    _replay->playhead.begin(_player.record(), plan, gap.first - 1);
}

/// Returns true once it has reached the gap's end.
bool MarkLog::playReplay(WorkBudget* budget) {
    Record& record = _player.record();
    const CompiledEffect& compiled = record.compiled();
    Playhead& playhead = _replay->playhead;
    Timeline& timeline = playhead.timeline;
    const StepRange& gap = _replay->gap;
    thread_local std::vector<Births> dropped;
    for (int taken = 0; playhead.step() < gap.last; ++taken) {
        if (budget && taken >= fewestReplaySteps && budget->hasSpent(replaySeconds)) return false;
        if (playhead.step() >= 0 && (timeline.isIdle() || timeline.hasDiedOut())) {
            std::int64_t quiet = gap.last;
            if (const std::size_t next = record.firstAfter(playhead.step()); next < record.commands().size())
                quiet = std::min(quiet, record.stepOf(record.commands()[next]) - 1);
            if (compiled.birthsFollowTravel) quiet = std::min(quiet, record.nextMoveAfter(playhead.step()) - 1);
            if (quiet > playhead.step()) playhead.restAt(quiet);
            if (quiet == gap.last) break;
        }
        const Step step =
            playhead.enterNextStep(record, {}, false, playhead.step() + 1 >= gap.first ? &_replay->births : nullptr);
        if (compiled.marksNeedParticles) timeline.backend().takeStep(timeline, step);
        for (std::size_t emitter = 0; !compiled.marksNeedParticles && emitter < compiled.emitters.size(); ++emitter) {
            timeline.takeBirths(emitter, step, dropped);
            dropped.clear();
        }
        if (budget) budget->charge(timeline.backend().count(), 1.0, 0.0);
    }
    return true;
}

void MarkLog::followSeek() {
    if (!_store) return;
    if (std::exchange(_clearings, _store->clearings()) != _store->clearings() || _clearedUpTo)
        noteRestart(Restart::Repeats, -1);
    catchUp(nullptr);
}

/// Cleared steps give their marks again when they are next played forwards.
void MarkLog::followClearing() {
    const std::int64_t before = std::exchange(_present, stepAt(*_player.compiled(), _player.time()));
    if (_store && std::exchange(_clearings, _store->clearings()) != _store->clearings()) {
        const bool hasJustBeenReset = before == 0 && _known.findGap(0, _present + 1) == std::nullopt;
        _clearedUpTo = hasJustBeenReset ? -1 : before;
        forgetAfter(*_clearedUpTo);
    }
    if (!_clearedUpTo || _present >= *_clearedUpTo) return;

    // A clock that has been reset may have run for a frame already.
    const auto frameSteps = static_cast<std::int64_t>(std::ceil(longestFrame / _player.compiled()->step));
    _clearedUpTo = std::max<std::int64_t>(before - _present > frameSteps ? _present - frameSteps : _present, -1);
    forgetAfter(*_clearedUpTo);
}

void MarkLog::confirmSeek(bool isElsewhere) {
    const std::shared_ptr<MarkSource> repeated = std::move(_repeated);
    if (!repeated || !isElsewhere) return;
    _store->add(repeated);
    _store->close(*repeated);
}

void MarkLog::catchUp(WorkBudget* budget) {
    followClearing();
    const std::int64_t present = _player.timeline().step();

    // New steps only add to the lists' ends, so marks that lie beyond a gap at the present are found again later.
    if (!_player.isBehind() && present < _lastStep && _known.findGap(present, present)) forgetAfter(present);
    while (!_player.isBehind()) {
        if (const std::optional<StepRange> gap = _replay ? std::nullopt : findGap()) startReplay(*gap);
        if (_replay) _lastStep = std::max(_lastStep, _replay->gap.last);
        if (!_replay || !playReplay(budget)) break;
        const std::unique_ptr<Replay> done = std::move(_replay);
        for (MarkList& list : _source->lists) {
            list.removeSteps(done->gap.first, done->gap.last);
            list.settle();
        }
        for (const MarkList& found : done->lists) {
            MarkList& list = listFor(_source->lists, found.compiled(), found.emitter());
            list.addAll(found);
            list.settle();
        }
        _births.hasAdded = _births.hasAdded || done->births.hasAdded;
        _known.add(done->gap);
    }
    publish();
}

} // namespace osgParticleLesson
