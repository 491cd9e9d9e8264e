#include "sim/Frame.h"

namespace osgParticleLesson {

FrameQueue::Reader::Reader(FrameQueue& queue, unsigned int frameNumber) {
    const std::lock_guard lock(queue._mutex);
    _slot = queue._previous && queue._newest->number > frameNumber ? queue._previous : queue._newest;
    if (_slot) ++_slot->readers;
}

FrameQueue::Reader::~Reader() {
    if (_slot) --_slot->readers;
}

Frame& FrameQueue::begin() {
    const std::lock_guard lock(_mutex);
    if (!_hasDrawThread.load(std::memory_order_relaxed)) _newest = nullptr;
    _previous = nullptr;
    _filling = nullptr;
    for (const std::unique_ptr<Slot>& slot : _slots) {
        if (slot.get() == _newest || slot->readers > 0) continue;
        slot->frame.release();
        if (!_filling) _filling = slot.get();
    }
    if (!_filling) _filling = _slots.emplace_back(std::make_unique<Slot>()).get();
    return _filling->frame;
}

void FrameQueue::noteFault(const Diagnostic& fault) {
    const std::lock_guard lock(_mutex);
    _fault = std::make_unique<std::pair<Diagnostic, unsigned int>>(fault, _newest ? _newest->number : 0);
}

std::optional<Diagnostic> FrameQueue::fault() {
    constexpr unsigned int framesRemembered = 2;
    const std::lock_guard lock(_mutex);
    if (_fault && _newest && _newest->number - _fault->second > framesRemembered) _fault.reset();
    return _fault ? std::optional(_fault->first) : std::nullopt;
}

void FrameQueue::listMemory(WorkingSet& memory) const {
    memory.addObject(*this);
    memory.add(_slots);
    for (const std::unique_ptr<Slot>& slot : _slots) {
        memory.addObject(*slot);
        memory.add(slot->frame.inputs.allWords());
        if (slot->frame.particles) slot->frame.particles->listMemory(memory);
    }
}

void FrameQueue::publish(unsigned int frameNumber) {
    const std::lock_guard lock(_mutex);
    _filling->number = frameNumber;
    _previous = _newest;
    _newest = _filling;
}

} // namespace osgParticleLesson
