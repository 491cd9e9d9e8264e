#include "sim/FrameStore.h"

#include <algorithm>

namespace osgParticleLesson {

void FrameStore::beginEpoch(const void* viewer) {
    epochs->begin(viewer);
    reports.age();
    const std::lock_guard lock(_mutex);

    // Spare frames that a whole epoch has not needed are freed.
    _spare.clear();
    const auto readable = std::find_if(_retired.begin(), _retired.end(),
                                       [&](const auto& each) { return !epochs->hasExpired(each.first); });
    for (auto each = readable; each != _retired.begin();) {
        Frame& frame = *_spare.emplace_back(std::move((--each)->second));
        frame.light.reset();
        frame.onGpu.reset();
    }
    _retired.erase(_retired.begin(), readable);
}

std::unique_ptr<Frame> FrameStore::exchange(std::unique_ptr<Frame> published) {
    if (published && isUnread()) return published;
    const std::lock_guard lock(_mutex);
    if (published) _retired.emplace_back(epochs->lastCulled(), std::move(published));
    if (_spare.empty()) return std::make_unique<Frame>();
    std::unique_ptr<Frame> spare = std::move(_spare.back());
    _spare.pop_back();
    return spare;
}

void FrameStore::retire(std::unique_ptr<Frame> published) {
    if (!published || isUnread()) return;
    const std::lock_guard lock(_mutex);
    _retired.emplace_back(epochs->lastCulled(), std::move(published));
}

} // namespace osgParticleLesson
