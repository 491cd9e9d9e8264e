#pragma once

#include "cpu/Interpreter.h"
#include "kernel/SpawnFrame.h"

#include <osg/Vec3f>
#include <osg/Vec4f>

#include <forward_list>
#include <mutex>

namespace osgParticleLesson {

/// A trigger that one particle has set off.
struct Event {
    osg::Vec3f vector(int slot) const { return {slots[slot], slots[slot + 1], slots[slot + 2]}; }

    std::uint64_t particle = 0;
    std::size_t trigger = 0; ///< The index in Wiring::triggers.
    osg::Vec3f anchor;
    std::array<float, event::Count> slots{};
    const SpawnFrame* spawn = nullptr; ///< The particle's spawn, which is valid until the log is cleared.
};

/// The events of one emitter's step. Any number of threads may gather pages at once.
class EventLog {
public:
    EventLog(const Wiring& wiring, std::size_t emitter, bool world, std::optional<int> firstSpawnColumn)
        : _wiring(&wiring), _reported(&wiring.reported[emitter]), _world(world), _firstSpawnColumn(firstSpawnColumn) {}

    bool isWanted() const { return !_reported->empty(); }

    /// `interpreter` has just run an update on these particles.
    void gather(const Interpreter& interpreter, const float* columns, std::size_t stride, std::uint32_t count);

    /// The events, sorted by particle and trigger, so that their order does not depend on the threads.
    const std::vector<Event>& sorted();
    void clear() {
        _events.clear();
        _spawns.clear();
    }

private:
    const Wiring* _wiring;
    const std::vector<std::size_t>* _reported;
    bool _world;
    std::optional<int> _firstSpawnColumn;
    std::forward_list<SpawnFrame> _spawns;
    std::vector<Event> _events;
    std::unique_ptr<std::mutex> _mutex = std::make_unique<std::mutex>();
};

} // namespace osgParticleLesson
