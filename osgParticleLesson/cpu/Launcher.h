#pragma once

#include "base/Parallel.h"
#include "cpu/Interpreter.h"
#include "cpu/TexelLanes.h"

namespace osgParticleLesson {

/// Packs the particles of any instances of one emitter into launches of one kernel. Each launch gathers their columns
/// into the interpreter's arrays, runs the code, and calls `done(interpreter, segments)`. Nothing is written back.
/// A launch runs once the next is full, whose blocks it prefetches.
template <typename Done> class Launcher {
public:
    Launcher(const Code& code, Done done)
        : _interpreter(code), _done(std::move(done)) {} // NOLINT(cppcoreguidelines-pro-type-member-init)

    /// Adds the particles of some blocks, which must last until finish(), as must the inputs. `owner` and `first` come
    /// back in the segments. With Packing::Lanes, the first `skipped` lanes of the first block are left out.
    void add(Span<const Block> blocks, const Inputs& inputs, std::size_t owner, std::size_t first = 0,
             std::uint32_t skipped = 0) {
        const Code& code = _interpreter.code();
        for (const Block* block = blocks.begin(); block != blocks.end();) {
            const std::uint32_t lane =
                code.packing == Packing::Blocks ? (_lanes + blockLanes - 1) / blockLanes * blockLanes : _lanes;
            const Block* const start = block;
            std::uint32_t count = 0 - skipped;
            for (; block != blocks.end() && lane + (count + block->count) <= launchLanes; ++block)
                count += block->count;
            if (block != start && count > 0) {
                _launches[_filling].segments[_launches[_filling].count++] = {
                    start, static_cast<std::uint32_t>(block - start), skipped, lane, count, &inputs, owner, first};
                _lanes = lane + count;
                first += count;
            }
            if (block != start) skipped = 0;
            if (block != blocks.end()) advance();
        }
    }

    /// Runs what is left.
    void finish() {
        advance();
        advance();
    }

private:
    struct Launch {
        Span<const lanes::Segment> all() const { return {segments.data(), count}; }

        std::uint32_t count = 0;
        std::array<lanes::Segment, launchLanes> segments;
    };

    /// Runs the launch that waits, and makes the one that is being filled wait in its place.
    void advance() {
        const Code& code = _interpreter.code();
        _interpreter.upcoming.fetchRest();
        _interpreter.upcoming = {_launches[_filling].all(), code.usedColumns};
        _filling = 1 - _filling;
        _lanes = 0;
        Launch& waiting = _launches[_filling];
        if (waiting.count == 0) return;
        if (!code.reads.empty()) lanes::gather(waiting.all(), code.reads, code.packing, _interpreter.column(0));
        _interpreter.run(waiting.all());
        _done(_interpreter, waiting.all());
        waiting.count = 0;
    }

    Interpreter _interpreter;
    Done _done;
    std::size_t _filling = 0;
    std::uint32_t _lanes = 0; ///< Those in use in the launch that is being filled.
    std::array<Launch, 2> _launches;
};

/// Calls `work(blocks, firstParticle)` on ranges of the particles' blocks, over all threads if there are many.
template <typename Work>
void forBlockRanges(const Particles& particles, std::size_t particlesPerTask, const Work& work) {
    // The ranges are fixed beforehand, since each must know how many particles come before it.
    constexpr std::size_t mostTasks = 256;
    const std::size_t blocks = particles.blocks.size();
    const std::size_t tasks = std::min(particles.count / particlesPerTask, mostTasks);
    if (tasks < 2) return work(particles.blocks, std::size_t{0});
    const auto rangeOf = [&](std::size_t task) {
        return particles.blocks.slice(blocks * task / tasks, blocks * (task + 1) / tasks);
    };
    std::array<std::size_t, mostTasks> firsts{};
    for (std::size_t task = 1; task < tasks; ++task) {
        std::size_t first = firsts[task - 1];
        for (const Block& block : rangeOf(task - 1)) first += block.count;
        firsts[task] = first;
    }
    parallel::forRanges(tasks, 1, [&](std::size_t begin, std::size_t end) {
        work(particles.blocks.slice(blocks * begin / tasks, blocks * end / tasks), firsts[begin]);
        lanes::finishInterleaving();
    });
}

} // namespace osgParticleLesson
