#include "sim/replay/Checkpoints.h"

namespace osgParticleLesson {

std::size_t Checkpoints::countUpTo(std::int64_t step) const {
    return static_cast<std::size_t>(
        std::partition_point(_all.begin(), _all.end(), [&](const auto& each) { return each->step() <= step; }) -
        _all.begin());
}

void Checkpoints::add(const Playhead& playhead) {
    if (const Playhead* const known = find(playhead.step()); known && known->step() == playhead.step()) return;
    if (_all.size() == mostKept) erase(0, 1);
    const std::size_t bytes = playhead.timeline.backend().bytesOfCopy();
    std::unique_ptr<Playhead> copy = (_bytes += bytes) <= mostBytes ? playhead.copy() : nullptr;
    if (!copy) _bytes -= bytes;
    else _all.insert(_all.begin() + static_cast<std::ptrdiff_t>(countUpTo(playhead.step())), std::move(copy));
}

const Playhead* Checkpoints::find(std::int64_t step) const {
    const std::size_t count = countUpTo(step);
    return count == 0 ? nullptr : _all[count - 1].get();
}

void Checkpoints::erase(std::size_t first, std::size_t end) {
    for (std::size_t index = first; index < end; ++index) _bytes -= _all[index]->timeline.backend().bytesOfCopy();
    _all.erase(_all.begin() + static_cast<std::ptrdiff_t>(first), _all.begin() + static_cast<std::ptrdiff_t>(end));
}

void Checkpoints::forgetFrom(std::int64_t step) { erase(countUpTo(step - 1), _all.size()); }

void Checkpoints::forgetBefore(std::int64_t step) { erase(0, std::max<std::size_t>(countUpTo(step), 1) - 1); }

} // namespace osgParticleLesson
