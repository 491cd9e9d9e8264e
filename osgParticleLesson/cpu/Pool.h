#pragma once

#include "base/AlignedFloats.h"
#include "kernel/CompiledEffect.h"
#include "sim/Block.h"
#include "sim/Epochs.h"

#include <deque>

namespace osgParticleLesson {

/// The blocks of one compiled emitter, which all its instances in a world share. Any thread may use it.
class Pool {
public:
    /// `epochs` is null if no frame is ever published.
    Pool(int columns, std::shared_ptr<const Epochs> epochs) : _columns(columns), _epochs(std::move(epochs)) {}

    int columns() const { return _columns; }

    /// Gives each of the blocks storage. If it throws std::bad_alloc, none has changed.
    void take(Span<Block> blocks);

    /// Takes storage back. That of blocks which `areShown` by a published frame is kept until no draw can read it.
    void release(Span<const Block> blocks, bool areShown) noexcept;

    /// Moves blocks that a published frame shows to storage of their own.
    void copyOnWrite(Span<Block> blocks);

    /// Call once per frame or step. It recycles what draws have finished with, and from time to time frees pages that
    /// have gone unused.
    void collect();

    /// Frees the pages that have no block in use.
    void freePages() noexcept;

private:
    struct Page {
        AlignedFloats storage;
        std::uint32_t freeBlocks = 0; ///< Only freePages() counts them.
    };

    struct Retired {
        Block block;
        Epochs::Number epoch;
    };

    std::size_t blockCount() const; ///< Free or not.
    void addPage();
    void freePagesLocked(std::size_t kept) noexcept; ///< At least `kept` blocks stay free.

    int _columns;
    std::shared_ptr<const Epochs> _epochs;
    std::mutex _mutex;
    std::vector<Page> _pages; ///< Those that have been freed have no storage.
    std::vector<std::uint32_t> _freedPages;
    std::vector<Block> _free;
    std::vector<Retired> _retired;
    std::size_t _fewestFree = 0;
    unsigned int _collections = 0;
};

/// The pools of one compiled effect.
struct EffectPools {
    explicit EffectPools(const CompiledEffect& compiled, const std::shared_ptr<const Epochs>& epochs = nullptr) {
        for (const CompiledEmitter& emitter : compiled.emitters) pools.emplace_back(emitter.layout.columnCount, epochs);
    }

    std::deque<Pool> pools;
};

} // namespace osgParticleLesson
