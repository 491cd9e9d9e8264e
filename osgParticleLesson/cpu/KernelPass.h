#pragma once

#include "cpu/Population.h"

namespace osgParticleLesson {

/// The fewest particles of one instance that are spread over threads. Waking a thread costs about as much as stepping
/// half this many.
inline constexpr std::size_t fewestToSpread = 16384;

/// One run of a kernel over particles of any instances of one emitter, which changes them in their blocks.
struct KernelPass {
    /// One instance's particles in the pass.
    struct Target {
        Population* population;
        const Inputs* inputs;
        Span<Block> blocks;
        std::uint32_t skipped = 0; ///< The lanes of the first block that are left out. Only births may skip any.

        // These are results, for removeDead().
        std::uint32_t deaths = 0;
        std::size_t blocksWithDeaths = 0; ///< No later one of `blocks` has any.

        void removeDead() const {
            const auto first = static_cast<std::size_t>(blocks.begin() - population->blocks().begin());
            if (deaths > 0) population->removeDead(first, first + blocksWithDeaths, deaths);
        }
    };

    /// Runs the code on all the targets, and widens their extents. A single large target is spread over all threads.
    void run(Span<Target> targets) const;

    const CompiledEffect& compiled;
    std::size_t emitter;
    const Code& code;

    /// Null unless the code is an update's quick kernel, whose deaths and contacts are then dealt with.
    const UpdateCode* update = nullptr;

    bool reportsEvents = false;
};

} // namespace osgParticleLesson
