#include "scene/UpdateQueue.h"

#include "cpu/Parallel.h"
#include "cpu/Pool.h"
#include "model/FloatMode.h"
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

std::size_t UpdateQueue::add(Playback& playback, std::size_t particles, const statistics::Sink& statistics) {
    const std::lock_guard lock(_mutex);
    if (statistics != _statistics) {
        runLocked();
        _statistics = statistics;
    }
    const bool isLarge = particles >= Pool::fewestToSpread;
    _smallWork += isLarge ? 0 : particles + nodeOverhead;
    _entries.push_back({&playback, isLarge});
    return _entries.size() - 1;
}

void UpdateQueue::remove(const Playback& playback, std::size_t place) {
    const std::lock_guard lock(_mutex);
    if (place < _entries.size() && _entries[place].playback == &playback) _entries[place].playback = nullptr;
}

void UpdateQueue::run() {
    const std::lock_guard lock(_mutex);
    runLocked();
}

void UpdateQueue::runLocked() {
    if (_entries.empty()) return;
    const StandardFloatMode mode;
    const statistics::Timer timer(_statistics);
    const auto advance = [this](std::size_t begin, std::size_t end, bool largeOnes) {
        for (std::size_t index = begin; index < end; ++index)
            if (Entry& entry = _entries[index]; entry.playback && entry.isLarge == largeOnes)
                entry.changesBounds = entry.playback->advance();
    };
    const std::size_t tasks = std::max<std::size_t>(2 * _smallWork / Pool::fewestToSpread, 1);
    parallel::forRanges(_entries.size(), std::max<std::size_t>(_entries.size() / tasks, 1),
                        [&](std::size_t begin, std::size_t end) { advance(begin, end, false); });
    advance(0, _entries.size(), true);

    std::size_t particles = 0;
    for (const Entry& entry : _entries) {
        if (!entry.playback) continue;
        if (_statistics) particles += entry.playback->timeline().backend().count();
        entry.playback->leaveQueue(entry.changesBounds);
    }
    _statistics.add(statistics::Measure::Particles, static_cast<double>(particles));
    _entries.clear();
    _smallWork = 0;
}

} // namespace osgParticleLesson
