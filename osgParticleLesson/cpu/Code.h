#pragma once

#include "kernel/CompiledEffect.h"
#include "kernel/Rewriting.h"
#include "sim/Block.h"
#include "wind/WindSampling.h"

namespace osgParticleLesson {

/// The most particles that one launch of a kernel takes, chosen so that its arrays stay in the first-level cache.
inline constexpr std::uint32_t launchLanes = 256;

/// Floats from one of the interpreter's arrays to the next. The padding takes the overrun of a whole block's copy. A
/// power of two would put all their starts into the same few sets of the cache.
inline constexpr std::uint32_t arrayStride = launchLanes + blockLanes;

/// Floats from one value of the Shared bank to the next: a word for each block of a launch, and as much padding.
inline constexpr std::uint32_t sharedStride = 2 * launchLanes / blockLanes;

/// The columns that a kernel may write.
struct BlockShape {
    int columns = 0;
    bool world = false; ///< If so, the columns include anchors.
};

/// How the particles of many instances share a launch.
enum class Packing {
    Blocks, ///< Each instance takes whole blocks of lanes. What depends on inputs alone is done once for each block.
    Lanes   ///< Each lane has inputs of its own, which suits the few births or contacts of each instance.
};

/// A kernel in the form that the vector interpreter runs: a list of loops over whole arrays.
struct Code {
    /// Where an operand lies. A constant is one word, a shared value has one for each block, and the rest are arrays.
    enum Bank : std::uint8_t { Constants, Shared, Scratch, Columns, Extra, BankCount };

    struct Operand {
        std::uint32_t offset = 0; ///< In floats.
        Bank bank = Constants;

        bool isArray() const { return bank >= Scratch; }
    };

    /// The number of a loop's compiled form. `arrays` has a bit for each operand that is an array.
    /// Op::Attribute copies its operand. Fused, Op::Add is c + a * b, Op::Subtract c - a * b, and Op::Unit that of a
    /// hash.
    static constexpr std::uint16_t variantOf(Op op, bool isFused, unsigned int arrays) {
        return static_cast<std::uint16_t>(16U * static_cast<unsigned int>(op) + (isFused ? 8U : 0U) + arrays);
    }

    /// One loop over arrays. If its result is a shared value, the shared values that it reads count as arrays.
    struct Loop {
        Loop(Op op, bool isFused, const Operand& result, const std::array<Operand, 3>& operands);

        std::array<std::uint32_t, 4> offsets; ///< Of the operands, and then of the result.
        std::array<Bank, 4> banks;
        std::uint16_t variant;
        bool isLastOfRun = true; ///< Whether the next loop has another variant, or there is none.
    };

    /// An Op::Fetch, Op::Sweep or Op::Sample, which go through the particles one by one.
    struct Call {
        std::vector<Loop> loopsBefore;
        Op op;
        Table table; ///< Null but for a fetch.
        std::uint32_t collider = 0;
        std::array<Operand, 6> operands;
        std::array<Operand, 5> results;
    };

    /// A motion that runs as one loop over the blocks themselves; see LinearSplit.
    struct LinearMotion {
        bool ages;
        std::optional<int> lifeColumn;
        std::array<Operand, linearMotion::TermCount> terms{};
    };

    /// An input that the code reads, and where the interpreter puts it.
    struct Input {
        std::uint32_t number;
        std::uint32_t offset;
    };

    /// Output slots from the shape's columns on go to the Extra bank.
    explicit Code(const Kernel& kernel, const BlockShape& shape = {}, Packing chosen = Packing::Blocks);

    /// Has a column gathered for the caller, whether or not the code reads it.
    void alsoRead(int column);

    Packing packing;
    std::vector<Input> inputs; ///< In the Shared bank, or with Packing::Lanes in the Scratch bank.
    std::vector<int> reads;    ///< The columns that must be gathered before it runs.
    std::vector<int> writes;   ///< The columns that must be scattered afterwards.

    int usedColumns = 0; ///< A launch touches no column from this one on.

    std::vector<Loop> sharedLoops; ///< The work that is the same for all particles of a block.
    std::vector<Call> calls;
    std::vector<Loop> loops;                      ///< The loops that follow the last call.
    std::optional<LinearMotion> linearMotion;     ///< The motion, which runs after `loops`.
    std::vector<float> constants{0.0F};           ///< Unused operands point at the first.
    std::array<std::uint32_t, BankCount> sizes{}; ///< The floats of each bank but the constants.
};

struct UpdateCode {
    /// The quick code runs the kernel `before`, and then the update.
    UpdateCode(const Kernel& before, const Update& update, const BlockShape& shape, Packing packing);

    Code quick;
    Code full; ///< It has Packing::Lanes.
    bool collides;
};

/// The kernels of one emitter.
struct EmitterCode {
    EmitterCode(const CompiledEffect& compiled, const CompiledEmitter& emitter, WindKind wind);

    BlockShape shape;
    Code init;
    UpdateCode birth;      ///< Takes a new particle from its id and age to the end of the step.
    UpdateCode leap;       ///< Does the same for a birth that may be any time ago, in one leap.
    UpdateCode childBirth; ///< Does the same for a child, from what its event passes on.
    UpdateCode update;
    Code render; ///< Gives the `drawn` slots, in the Extra bank.
    std::vector<Code> actions;
};

/// The code of all an effect's emitters. Get it with CompiledEffect::derived() or derivedFor().
struct EffectCode {
    explicit EffectCode(const CompiledEffect& compiled, WindKind wind = WindKind::Uniform) {
        emitters.reserve(compiled.emitters.size());
        for (const CompiledEmitter& emitter : compiled.emitters) emitters.emplace_back(compiled, emitter, wind);
    }

    std::vector<EmitterCode> emitters;
};

} // namespace osgParticleLesson
