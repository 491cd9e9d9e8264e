#pragma once

#include "gpu/Plan.h"

/// How an effect is run by compute shaders. compute.glsl explains the passes, and has the same structures.
namespace osgParticleLesson {

/// The threads of a work group, and so the buffer slots of a tile.
inline constexpr std::uint32_t tileSize = 256;

/// One emitter's counters. Floats are stored as order-preserving unsigned integers, for atomicMax().
struct EmitterCounters {
    std::uint32_t end;       ///< Buffer slots in use, including those emptied in the last step.
    std::uint32_t kept;      ///< The particles that this step has kept so far.
    std::uint32_t shown;     ///< `end` plus the births that are shown ahead of their step.
    std::uint32_t work;      ///< The number of slots or births in the coming pass.
    std::uint32_t firstTile; ///< The emitter's first tile in the coming pass.
    std::uint32_t births;
    std::uint32_t hits;

    /// 0 while the emitter runs, and 1 once it has stopped. During the step that stops it, it holds the inverted bits
    /// of the stop's moment, so that atomicMax() keeps the earliest.
    std::uint32_t stop;

    std::array<std::uint32_t, 2> queued; ///< Queued children for this step and the next; the two alternate.
    std::uint32_t dropped;               ///< 1 + the log position of the last step that dropped a birth, or 0.
    std::uint32_t nextEnd;               ///< The value of `end` after the next compaction.

    /// The largest speed, the largest change of velocity, and the bound's low corner (bits inverted) and high corner,
    /// measured from the step's anchor.
    std::array<std::uint32_t, 8> extent;
    std::array<std::uint32_t, 8> lastExtent; ///< The `extent` of the last complete step.
};

/// The words of the control buffer that come before the emitters' counters.
namespace control {
enum : std::uint32_t { Dispatch, Phase = 3, Finished, Tiles, HitCount, SortDispatch = 8, SortCount = 11, Count };
}

/// A step's description starts with these words. Its inputs follow, and then an `emitterWord` block for each emitter.
namespace stepWord {
enum : std::uint32_t {
    Kind,
    KeepsHits,
    Leaps,
    EndsCycles,
    Half,
    Position,
    Actions = 8,
    ActionCount,
    Shares,
    Trees,
    Count = 16
};
enum class Kinds : std::uint32_t { Step, Preview, Emptying };
} // namespace stepWord

namespace emitterWord {
enum : std::uint32_t {
    Halves,
    Queues = 2,
    Slots = 4,
    Capacity,
    TileTable,
    Commands,
    CommandCount,
    Batches,
    BatchCount,
    Scheduled,
    Given,
    GivenCount,
    IsEmptied,
    Refills,
    Count = 16
};
}

/// An effect's step shader and its sizes. Get it from CompiledEffect::derived().
struct ComputePlan {
    static constexpr std::uint32_t hitWords = 16;
    static constexpr std::uint32_t mostHits = 16384;

    /// The words of a run of births: its first id (low and high), its first index among the step's births, its first
    /// age and the age increment.
    static constexpr std::uint32_t batchWords = 5;

    explicit ComputePlan(const CompiledEffect& compiled, WindKind wind = WindKind::Uniform);

    /// For each emitter, the pass that takes its births, from 1. It comes after those of the emitters that feed it.
    std::vector<std::uint32_t> levels;
    std::uint32_t levelCount = 1;
    std::uint32_t childTexels = 4;
    bool collides = false;
    bool sorts = false;
    std::vector<float> tables; ///< The tables of all kernels, padded to whole texels.
    std::string shader;
};

/// Returns the quads and the vertices of one particle, as writeCommands() of control.glsl takes them. Only meshes give
/// vertices, and both numbers are 0 for points.
std::pair<std::uint32_t, std::uint32_t> drawShapeOf(const Look& look);

/// The compute shader that sorts those emitters' particles together.
std::string printSortShader(const CompiledEffect& compiled, const std::vector<std::size_t>& emitters);

} // namespace osgParticleLesson
