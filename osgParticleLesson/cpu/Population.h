#pragma once

#include "cpu/Lanes.h"
#include "cpu/Pool.h"
#include "cpu/StepResults.h"
#include "kernel/Schedule.h"
#include "sim/RecentBox.h"

#include <utility>

namespace osgParticleLesson {

/// One instance's living particles of one emitter: whole blocks of the emitter's pool, in the order of their births.
class Population {
public:
    /// What only emitters with colliders, triggers, refills or trails need.
    struct Extras {
        StepResults results;
        std::vector<ChildBirth> pendingChildren; ///< Those that triggers have asked for, to be born in its next step.
        std::vector<std::uint64_t> rebirths;     ///< The ids of the refills that wait to be born again.
        RecentBox trailBox;                      ///< Where its trails may lie.
    };

    /// The place after its last particle.
    struct End {
        std::size_t block;
        std::uint32_t lane;
    };

    Population(const CompiledEffect& compiled, std::size_t emitter);

    /// Copies its particles to that pool, and keeps them there from now on. It must have one before any birth, and be
    /// cleared before the pool goes.
    void moveTo(Pool& pool);

    /// Makes an empty population a copy of another of its emitter, in the same pool. It may throw std::bad_alloc.
    void copy(const Population& other);

    /// Takes the particles of another in the same pool, which no frame shows. `time` is that of their last step.
    void absorb(Population& other, double time);

    /// Removes every particle, and forgets all that has happened.
    void clear();

    /// Removes every particle. Refills are born again.
    void killAll();

    Span<Block> blocks() { return _blocks; }
    Span<const Block> blocks() const { return _blocks; }
    std::uint32_t count() const { return _count; }
    Extras* extras() const { return _extras.get(); } ///< Null if the emitter needs none.

    // A published frame shares the blocks, which are then copied before they are written.

    void setShown(bool isShown) { _isShown = _isPreviewShown = isShown; }

    /// Call before a kernel writes to some of the blocks. Threads may call it at once for different blocks. Once it has
    /// been called for all, call endWriting().
    void prepareToWrite(Span<Block> some) const {
        if (_isShown) _pool->copyOnWrite(some);
    }
    void endWriting() { _isShown = false; }

    // Births.

    /// Call before births are added. Returns where they will start.
    End prepareBirths();

    /// Writes the ids and ages of as many of the births as there is room for, and returns how many that is.
    std::uint32_t add(const Births& births);
    std::uint32_t add(const std::vector<ChildBirth>& children);

    /// Replaces the preview: births after the last step, which a frame shows but which are not yet among the living.
    Span<Block> preview(const std::vector<Births>& coming);

    // What kernels have found.

    void forgetExtent() {
        _bound.init();
        _fastest = 0.0F;
    }
    void include(const lanes::Extent& extent, const osg::Vec3d& anchor);

    /// Removes the `deaths` particles that have died in the blocks from `firstBlock` up to `endBlock`, and merges
    /// sparse blocks. Some of the blocks may have been compacted already.
    void removeDead(std::size_t firstBlock, std::size_t endBlock, std::uint32_t deaths);

    /// Holds the positions in the emitter's space, with those of the preview.
    osg::BoundingBoxd bound() const { return _blocks.empty() && _preview.empty() ? osg::BoundingBoxd() : _bound; }

    /// The largest component of any of their velocities.
    float fastest() const { return _fastest; }

    // Room.

    std::uint32_t capacity() const { return _capacity; }
    bool isFull() const { return _count == _capacity; }
    void limitCapacity(std::uint32_t most) { _most = _ceiling = _capacity = std::min(_capacity, most); }

    /// Makes room for that many copies of the effect, as spawns need.
    void holdCopies(std::size_t copies);

    /// What one particle counts for against the memory limit.
    std::size_t bytesPerParticle() const { return 3 * sizeof(float) * _emitter->layout.columnCount; }

    /// From now on, births are dropped once it has that many particles.
    void allow(std::size_t particles) {
        _most = static_cast<std::uint32_t>(std::min<std::size_t>(_ceiling, particles));
    }

    /// Call after std::bad_alloc. It keeps the oldest third of its particles if `keepsSome`, and otherwise none, and
    /// takes no more than a third from then on. Frames and uploads need twice as much again.
    void giveUpMemory(bool keepsSome);

    /// Whether it has had no room for a birth since this was last asked.
    bool takeOverflow() { return std::exchange(_hasOverflowed, false); }

    /// Whether births have been dropped since clear() because of allow(), and because memory ran out.
    bool hasReachedLimit() const { return _hasReachedLimit; }
    bool hasRunOut() const { return _ceiling < _capacity; }

    bool isStopped = false;         ///< Whether a collision has ended its births.
    std::uint32_t recentDeaths = 0; ///< Those of its last step.
    std::uint64_t born = 0;         ///< Since clear().

private:
    std::uint32_t roomFor(std::uint64_t births);
    void append(slabs::Vector<Block>& blocks, const Births& births, std::uint32_t count);
    void give(const Block& block, std::uint32_t first, int firstAttribute, const float* values, int width) const;
    void noteRebirths(const Block& block, std::uint32_t lanes);
    void keepFirstBlocks(std::size_t count);
    void dropPreview();

    std::uint32_t _count = 0;
    std::uint32_t _most;    ///< The ceiling, or less if the memory limit requires it.
    std::uint32_t _ceiling; ///< The capacity, or less once memory has run out.
    std::uint32_t _capacity;
    float _fastest = 0.0F;
    bool _isShown = false;
    bool _isPreviewShown = false;
    bool _hasSpawns;
    bool _hasOverflowed = false;
    bool _hasReachedLimit = false;
    const CompiledEmitter* _emitter;
    Pool* _pool = nullptr;
    slabs::Vector<Block> _blocks;
    slabs::Vector<Block> _preview;
    osg::BoundingBoxd _bound;
    std::unique_ptr<Extras> _extras;
};

} // namespace osgParticleLesson
