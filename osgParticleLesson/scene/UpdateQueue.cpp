#include "scene/UpdateQueue.h"

#include "base/FloatMode.h"
#include "base/Parallel.h"
#include "cpu/Pool.h"
#include "scene/Playback.h"

namespace osgParticleLesson {
namespace {

/// The fixed cost of a node's update, as the number of particles whose steps would cost as much.
constexpr std::size_t nodeOverhead = 1000;

} // namespace

const std::shared_ptr<UpdateQueue>& UpdateQueue::ofThisThread() {
    thread_local const auto queue = std::make_shared<UpdateQueue>();
    return queue;
}

void UpdateQueue::beginFrame(const osg::FrameStamp& stamp) {
    const std::tuple frame(stamp.getFrameNumber(), stamp.getSimulationTime(), stamp.getReferenceTime());
    if (std::exchange(_frame, frame) != frame) _budget.renew();
}

std::size_t UpdateQueue::add(Playback& playback, const osg::FrameStamp& stamp, std::size_t particles,
                             const statistics::Sink& statistics, TraversalHints& hints) {
    const std::lock_guard lock(_mutex);
    if (statistics != _statistics) {
        runLocked();
        _statistics = statistics;
    }
    beginFrame(stamp);
    const bool isLarge = particles >= Pool::fewestToSpread;
    _smallWork += isLarge ? 0 : particles + nodeOverhead;
    if (_count == _entries.size()) {
        _entries.emplace_back();
        _hints.emplace_back();
    }
    _entries[_count] = {&playback, isLarge};
    _hints[_count] = hints;
    if (const std::size_t ahead = _count + 3; ahead < _hints.size()) hints = _hints[ahead];
    return _count++;
}

void UpdateQueue::remove(const Playback& playback, std::size_t place) {
    const std::lock_guard lock(_mutex);
    if (place < _count && _entries[place].playback == &playback) _entries[place].playback = nullptr;
}

void UpdateQueue::run() {
    const std::lock_guard lock(_mutex);
    runLocked();
}

std::size_t UpdateQueue::advanceSmallOnes(std::size_t begin, std::size_t end) const {
    const auto smallAt = [&](std::size_t index) {
        return index < end && !_entries[index].isLarge ? _entries[index].playback : nullptr;
    };
    std::size_t particles = 0;
    for (std::size_t index = begin; index < end; ++index) {
        // Each prefetch follows only pointers that the line below it prefetched one node earlier.
        if (const Playback* const next = smallAt(index + 1)) Timeline::of(next->simulation()).prefetchForStep();
        if (const Playback* const later = smallAt(index + 2)) later->workingSet().prefetch();
        if (const Playback* const latest = smallAt(index + 3)) prefetch(latest, sizeof(Playback));
        if (Playback* const playback = smallAt(index)) particles += playback->advance();
    }
    return particles;
}

void UpdateQueue::runLocked() {
    if (_count == 0) return;
    const StandardFloatMode mode;
    const statistics::Timer timer(_statistics);
    std::atomic<std::size_t> particles{0};
    const std::size_t tasks = std::max<std::size_t>(2 * _smallWork / Pool::fewestToSpread, 1);
    parallel::forRanges(_count, std::max<std::size_t>(_count / tasks, 1),
                        [&](std::size_t begin, std::size_t end) { particles += advanceSmallOnes(begin, end); });
    for (std::size_t index = 0; index < _count; ++index)
        if (_entries[index].isLarge && _entries[index].playback) particles += _entries[index].playback->advance();
    _statistics.add(statistics::Measure::Particles, static_cast<double>(particles));
    _count = _smallWork = 0;
}

} // namespace osgParticleLesson
