#pragma once

#include "sim/replay/Playhead.h"

#include <atomic>

namespace osgParticleLesson {

/// Copies of one simulation's playhead, with their particles, from which a replay can go on.
class Checkpoints {
public:
    /// The most bytes of particles that all the checkpoints of a world hold, or those of a simulation that is in none.
    static constexpr std::size_t mostBytes = std::size_t{256} << 20U;

    /// The most checkpoints of one simulation. The earliest makes room.
    static constexpr std::size_t mostKept = 10;

    /// `worldBytes` may be null, and otherwise must outlive it.
    explicit Checkpoints(std::atomic<std::size_t>* worldBytes) : _bytes(worldBytes ? *worldBytes : _ownBytes) {}
    Checkpoints(const Checkpoints&) = delete;
    Checkpoints& operator=(const Checkpoints&) = delete;
    ~Checkpoints() { forgetFrom(-1); }

    /// It does nothing if it has that step already, or no room.
    void add(const Playhead& playhead);

    /// The last one at or before the step, or null.
    const Playhead* find(std::int64_t step) const;

    void forgetFrom(std::int64_t step);

    /// Forgets those that are earlier than find() would give.
    void forgetBefore(std::int64_t step);

private:
    void erase(std::size_t first, std::size_t end);
    std::size_t countUpTo(std::int64_t step) const;

    std::atomic<std::size_t> _ownBytes{0};
    std::atomic<std::size_t>& _bytes;
    std::vector<std::unique_ptr<Playhead>> _all; ///< In the order of their steps.
};

} // namespace osgParticleLesson
