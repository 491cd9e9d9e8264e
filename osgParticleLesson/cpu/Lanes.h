#pragma once

#include "base/Prefetch.h"
#include "cpu/Code.h"
#include "kernel/Inputs.h"

/// The loops that Highway compiles once for each instruction set, and chooses among at run time. Lanes.cpp has those
/// over a launch's arrays, and BlockLanes.cpp those over blocks.
namespace osgParticleLesson::lanes {

using Banks = std::array<float*, Code::BankCount>;

/// Consecutive particles of one instance, and where a launch has them in its arrays.
struct Segment {
    const Block* blocks;
    std::uint32_t blockCount;
    std::uint32_t skipped; ///< The lanes of the first block that come before it.
    std::uint32_t lane;
    std::uint32_t count;
    const Inputs* inputs;
    std::size_t owner; ///< The caller's number for the instance.
    std::size_t first; ///< The caller's number for its first particle.
};

/// Prefetches the blocks of the next launch, a few cache lines at a time, while this one computes. Blocks lie too far
/// apart for the hardware prefetcher.
class Upcoming {
public:
    Upcoming() = default;

    /// It fetches the first `columns` columns of each block.
    Upcoming(Span<const Segment> segments, int columns) : _segments(segments), _columns(columns) {}

    void fetchBlock() {
        if (_segment == _segments.size()) return;
        const Segment& segment = _segments[_segment];
        const float* const columns = segment.blocks[_block].columns;
        for (std::ptrdiff_t column = 0; column < _columns; ++column) prefetchLines(columns + column * blockLanes);
        if (++_block < segment.blockCount) return;
        _block = 0;
        ++_segment;
    }

    /// Fetches that many lines on average, in whole blocks.
    void fetch(std::ptrdiff_t lines) {
        for (_credit += lines; _credit > 0 && _segment < _segments.size(); _credit -= _columns) fetchBlock();
    }

    void fetchRest() {
        while (_segment < _segments.size()) fetchBlock();
    }

private:
    Span<const Segment> _segments;
    std::ptrdiff_t _columns = 0;
    std::ptrdiff_t _credit = 0;
    std::size_t _segment = 0;
    std::size_t _block = 0;
};

/// Runs each loop over `count` lanes, rounded up to a whole block at most.
void execute(const std::vector<Code::Loop>& loops, const Banks& banks, std::uint32_t count,
             Upcoming* upcoming = nullptr);

/// Copies those columns from the segments' blocks to their lanes of the arrays, and back. With Packing::Blocks, lanes
/// that no particle has may be overwritten.
void gather(Span<const Segment> segments, const std::vector<int>& columns, Packing packing, float* arrays);
void scatter(Span<const Segment> segments, const std::vector<int>& columns, Packing packing, const float* arrays);

/// Writes the indices of the conditions that hold, and returns how many there are.
std::uint32_t findSet(const float* conditions, std::uint32_t count, std::uint16_t* indices);

/// Removes the block's dead particles, and keeps the order of the others.
void compact(Block& block, int columns);

/// A particle's *rank* is the low word of its id times `rankStride`, plus an offset, modulo `rankCount`. Their ratio is
/// the golden one, so those below any limit are spread evenly through the births.
inline constexpr std::uint32_t rankCount = 4096;
inline constexpr std::uint32_t rankStride = 2531;

/// Returns a bit for each of the block's particles whose rank is below the limit.
std::uint32_t ranksBelow(const Block& block, std::uint32_t offset, std::uint32_t limit);

/// A particle whose position or speed reaches this has diverged, and is removed.
inline constexpr float farthest = 1e18F;

/// Where some particles are, measured from an anchor.
struct Extent {
    void add(const Extent& other) {
        for (std::size_t axis = 0; axis < low.size(); ++axis) {
            low[axis] = std::min(low[axis], other.low[axis]);
            high[axis] = std::max(high[axis], other.high[axis]);
        }
        speed = std::max(speed, other.speed);
    }

    std::array<float, 3> low{farthest, farthest, farthest};
    std::array<float, 3> high{-farthest, -farthest, -farthest};
    float speed = 0.0F; ///< The largest component of any velocity.
    bool finite = true; ///< False if any particle is NaN or has reached `farthest`.
};

/// Measures a segment's particles in their blocks. `anchor` is null for local particles.
Extent measure(const Segment& segment, const float* anchor);

/// Moves a segment's particles in their blocks, and measures them as measure() does. It must skip no lanes. If the
/// motion ages them too, it marks those that die, and adds their number to `deaths`.
Extent runLinearMotion(const Segment& segment, const Code::LinearMotion& motion, const Banks& banks,
                       const float* anchor, Upcoming& upcoming, std::uint32_t& deaths);

/// The lengths of `count` vectors, rounded up to whole vectors of the processor's.
void findLengths(const float* x, const float* y, const float* z, std::size_t count, float* lengths);

/// The Highway target that the functions above run on.
std::int64_t currentTarget();

} // namespace osgParticleLesson::lanes
