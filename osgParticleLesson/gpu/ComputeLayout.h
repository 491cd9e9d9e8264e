#pragma once

#include "gpu/ComputePlan.h"

namespace osgParticleLesson {

/// Where everything lies in the two buffers of a ComputeReplica. Places in the store are texels, and those in the
/// control buffer are words from the start of its table.
struct ComputeLayout {
    struct Emitter {
        std::size_t capacity = 0;
        std::size_t slots = 0; ///< More than that, since births come before the gaps of the dead are closed.
        std::array<std::size_t, 2> halves{};
        std::array<std::size_t, 2> queues{};
        std::size_t tileTable = 0;
        std::size_t commands = 0;
        std::size_t commandCount = 0;
    };

    ComputeLayout() = default;

    /// With room for that many copies of the effect.
    ComputeLayout(const CompiledEffect& compiled, std::size_t copyCount);

    /// Of a word of the table, in the control buffer.
    std::ptrdiff_t byteOf(std::size_t word) const {
        return static_cast<std::ptrdiff_t>(4 * (control::Count + word) + emitters.size() * sizeof(EmitterCounters));
    }

    std::size_t copies = 0;
    std::vector<Emitter> emitters;
    std::size_t texels = 0; ///< The kernels' tables come first.
    std::size_t words = 0;  ///< The hits come first.
    std::array<std::size_t, 2> sortHalves{};
    std::size_t sortCounts = 0;
    std::size_t sortCommands = 0;
};

/// How many commands draw so many of an emitter's particles.
std::size_t commandsFor(const CompiledEmitter& emitter, std::size_t particles);

} // namespace osgParticleLesson
