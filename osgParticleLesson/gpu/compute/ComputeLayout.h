#pragma once

#include "gpu/compute/ComputePlan.h"

namespace osgParticleLesson {

/// The offsets within the two buffers of a ComputeReplica. Offsets in the store are in texels, and those in the control
/// buffer are in words from the start of its table.
struct ComputeLayout {
    struct Emitter {
        std::size_t capacity = 0;
        std::size_t slots = 0; ///< Buffer slots: more than the capacity, since births are added before compaction.
        std::array<std::size_t, 2> halves{};
        std::array<std::size_t, 2> queues{};
        std::size_t tileTable = 0;
        std::size_t commands = 0;
        std::size_t commandCount = 0;
    };

    ComputeLayout() = default;

    /// Lays out room for `copyCount` copies of the effect.
    ComputeLayout(const CompiledEffect& compiled, std::size_t copyCount);

    /// Returns the byte offset in the control buffer of a word of the table.
    std::ptrdiff_t byteOf(std::size_t word) const {
        return static_cast<std::ptrdiff_t>(4 * (control::Count + word) + emitters.size() * sizeof(EmitterCounters));
    }

    std::size_t copies = 0;
    std::vector<Emitter> emitters;
    std::size_t texels = 0; ///< The size of the store, which starts with the kernels' tables.
    std::size_t words = 0;  ///< The size of the table, which starts with the hits.
    std::array<std::size_t, 2> sortHalves{};
    std::size_t sortCounts = 0;
    std::size_t sortCommands = 0;
};

/// Returns the number of draw commands that `particles` of an emitter's particles need.
std::size_t commandsFor(const CompiledEmitter& emitter, std::size_t particles);

} // namespace osgParticleLesson
