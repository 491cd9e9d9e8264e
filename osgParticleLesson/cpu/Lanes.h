#pragma once

#include "base/Prefetch.h"
#include "cpu/Code.h"

/// The loops that Highway compiles once for each instruction set, and chooses among at run time.
namespace osgParticleLesson::lanes {

using Banks = std::array<float*, Code::BankCount>;

/// The memory that the next run will read and write.
struct Upcoming {
    const float* source = nullptr;
    const float* target = nullptr;
    std::size_t floats = 0;

    Upcoming from(std::size_t first) const {
        return first < floats ? Upcoming{source + first, target + first, floats - first} : Upcoming();
    }

    /// Prefetches `count` floats, from index `first` on.
    void fetch(std::size_t first, std::size_t count) const {
        if (first >= floats) return;
        prefetch(source + first, std::min(count, floats - first) * sizeof(float));
        if (target != source) prefetch(target + first, std::min(count, floats - first) * sizeof(float));
    }
};

/// Runs each step over `count` particles, rounded up to the widest vector at most, and meanwhile fetches what is
/// upcoming.
void execute(const std::vector<Code::Step>& steps, const Banks& banks, std::uint32_t count,
             const Upcoming& upcoming = {});

/// Writes the indices of the conditions that hold, and returns how many there are.
std::uint32_t findSet(const float* conditions, std::uint32_t count, std::uint16_t* indices);

/// Moves `count` particles, in every column, `distance` places towards the start of their page.
void shiftDown(float* first, const PageShape& shape, std::size_t count, std::size_t distance);

/// A particle whose position or speed reaches this has diverged, and is removed.
inline constexpr float farthest = 1e18F;

/// Where some particles are, measured from an anchor.
struct Extent {
    std::array<float, 3> low{};
    std::array<float, 3> high{};
    float speed = 0.0F; ///< The largest component of any velocity.
    bool finite = true; ///< False if any particle is NaN or has reached `farthest`.
};

/// Measures the first `count` particles of a page, of which there must be at least one. `anchor` is null for local
/// particles.
Extent measure(const float* page, std::uint32_t stride, std::uint32_t count, const float* anchor);

/// Moves the particles, and measures them as measure() does. Meanwhile it prefetches the upcoming positions and
/// velocities.
Extent runLinearMotion(const Code::LinearMotion& code, const Banks& banks, std::uint32_t count, const float* anchor,
                       const Upcoming& upcoming);

/// Makes texels of columns: for each plane, `count` texels from the next four of `columns`, which are padded to whole
/// fours. Plane n goes `n * planeStride` texels after `target`, which is aligned to one. Meanwhile it fetches the
/// columns that lie `upcoming` bytes on from these, if that is not 0.
void interleave(const float* const* columns, std::size_t planes, std::size_t count, float* target,
                std::size_t planeStride, std::ptrdiff_t upcoming = 0);

void copyTexels(const float* source, std::size_t count, float* target);

/// interleave() and copyTexels() bypass the caches, since only the GPU reads what they write, and are fast only if
/// nothing else writes to the same cache lines. A thread must call this after them, before another may use the texels.
void finishInterleaving();

/// The lengths of `count` vectors, rounded up to whole vectors of the processor's.
void findLengths(const float* x, const float* y, const float* z, std::size_t count, float* lengths);

/// The Highway target that the functions above run on.
std::int64_t currentTarget();

} // namespace osgParticleLesson::lanes
