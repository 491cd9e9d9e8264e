#pragma once

#include "cpu/Code.h"

#include <hwy/cache_control.h>

/// The loops that Highway compiles once for each instruction set, and chooses among at run time.
namespace osgParticleLesson::lanes {

using Banks = std::array<float*, Code::BankCount>;

/// The memory that the next run will read and write.
struct Upcoming {
    const float* source = nullptr;
    const float* target = nullptr;
    std::size_t floats = 0;

    /// Asks the cache for a part of it, and returns where it got to.
    std::size_t fetch(std::size_t from, std::size_t to) const {
        constexpr std::size_t floatsPerLine = 16;
        for (; from < std::min(to, floats); from += floatsPerLine) {
            hwy::Prefetch(source + from);
            if (target != source) hwy::Prefetch(target + from);
        }
        return from;
    }
};

/// Runs each step over `count` particles, rounded up to whole vectors, and meanwhile fetches what is upcoming.
void execute(const std::vector<Code::Step>& steps, const Banks& banks, const std::uint32_t* inputs, std::uint32_t count,
             const Upcoming& upcoming = {});

/// Writes the indices of the conditions that hold, and returns how many there are.
std::uint32_t findSet(const float* conditions, std::uint32_t count, std::uint16_t* indices);

/// A particle whose position or speed reaches this has run away, and is removed.
inline constexpr float farthest = 1e18F;

/// Where some particles are, measured from an anchor.
struct Extent {
    std::array<float, 3> low{};
    std::array<float, 3> high{};
    float speed = 0.0F; ///< The largest component of any velocity.
    bool finite = true; ///< False if any particle is NaN or has run away.
};

/// `count` is at least 1. `anchor` is null for local particles.
Extent measure(const float* page, std::uint32_t stride, std::uint32_t count, const float* anchor);

/// The Highway target that the functions above run on.
std::int64_t currentTarget();

} // namespace osgParticleLesson::lanes
