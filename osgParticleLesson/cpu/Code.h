#pragma once

#include "kernel/CompiledEffect.h"
#include "kernel/Rewriting.h"

namespace osgParticleLesson {

/// Floats in the widest vector that the interpreter uses. Arrays are padded by this much.
inline constexpr std::uint32_t widestVector = 16;

/// The most particles that one pass of the interpreter takes, chosen so that its arrays stay in the first-level cache.
inline constexpr std::uint32_t largestPage = 256;

/// Floats from one of the interpreter's own arrays to the next. A power of two would put all their starts into the same
/// few sets of the cache.
inline constexpr std::uint32_t arrayStride = largestPage + widestVector;

/// How one emitter's particles lie in a page.
struct PageShape {
    std::uint32_t stride = 0; ///< Floats from one column to the next.
    int columns = 0;
    bool world = false; ///< If so, the columns include anchors.
};

/// A kernel in the form that the vector interpreter runs: each step is one loop over whole arrays.
struct Code {
    /// Where an operand lies. The banks before Scratch hold one word per value, and the others one array.
    enum Bank : std::uint8_t { Constants, InputWords, Shared, Scratch, Source, Target, Extra, BankCount };

    struct Operand {
        std::uint32_t offset = 0; ///< In floats.
        Bank bank = Constants;

        bool isArray() const { return bank >= Scratch; }
    };

    /// The number of the loop that runs a step. `arrays` has a bit for each operand that is an array.
    /// Op::Attribute copies its operand. Fused, Op::Add is c + a * b, Op::Subtract c - a * b, and Op::Unit that of a
    /// hash.
    static constexpr std::uint16_t variantOf(Op op, bool isFused, unsigned int arrays) {
        return static_cast<std::uint16_t>(16U * static_cast<unsigned int>(op) + (isFused ? 8U : 0U) + arrays);
    }

    /// One loop over arrays. It is packed, because a scene of many small effects reads thousands of steps for each
    /// node.
    struct Step {
        Step(Op op, bool isFused, const Operand& result, const std::array<Operand, 3>& operands);

        std::array<std::uint32_t, 4> offsets; ///< Of the operands, and then of the result.
        std::array<Bank, 4> banks;
        std::uint16_t variant;
        bool isLastOfRun = true; ///< Whether the next step has another variant, or there is none.
    };

    /// An Op::Fetch or an Op::Sweep, which go through the particles one by one.
    struct Call {
        std::vector<Step> stepsBefore;
        Table table; ///< Null for a sweep.
        std::uint32_t collider = 0;
        std::array<Operand, 6> operands;
        std::array<Operand, 5> results;
    };

    /// The whole motion as one loop, which also measures the particles; see splitOffLinearMotion().
    struct LinearMotion {
        PageShape shape;
        std::array<Operand, linearMotion::TermCount> terms;
    };

    /// Output slots from the shape's columns on go to the Extra bank.
    /// The source and the target of the code may be the same memory.
    Code(const Kernel& kernel, const PageShape& shape);

    std::uint64_t serial; ///< Never 0, and the same only in a copy.

    /// The work that is the same for all particles. The steady part reads only `steadyInputs`, which seldom change.
    std::vector<Step> steadySteps;
    std::vector<int> steadyInputs;
    std::vector<Step> sharedSteps;
    std::vector<Call> calls;
    std::vector<Step> steps;                  ///< The steps that follow the last call.
    std::optional<LinearMotion> linearMotion; ///< The motion, which runs after `steps`.
    std::vector<float> constants{0.0F};       ///< Unused operands point at the first.
    std::uint32_t sharedSize = 0;             ///< Floats.
    std::uint32_t scratchSize = 0;
    std::uint32_t extraSize = 0;
    std::vector<int> untouchedColumns;
    int usedColumns = attribute::Age; ///< A step uses no column from this one on, apart from the anchors.
};

struct UpdateCode {
    /// The quick code runs the kernel `before`, and then the update.
    UpdateCode(const Kernel& before, const Update& update, const PageShape& shape);

    Code quick;
    Code full;
    bool collides;
};

/// The kernels of one emitter, and the shape of its pages.
struct EmitterCode {
    /// With `spawns`, the emitter may have more particles than its capacity.
    EmitterCode(const CompiledEmitter& emitter, bool spawns);

    std::uint32_t pageSize; ///< Particles.
    PageShape shape;
    Code init;
    UpdateCode birth;      ///< Takes a new particle from its id and age to the end of the step.
    UpdateCode leap;       ///< Does the same for a birth that may be any time ago, in one long step.
    UpdateCode childBirth; ///< Does the same for a child, from what its event passes on.
    UpdateCode update;
    Code render; ///< Gives the `drawn` slots, in the Extra bank.
    std::vector<Code> actions;
};

/// The code of all an effect's emitters. Get it with CompiledEffect::derived().
struct EffectCode {
    explicit EffectCode(const CompiledEffect& compiled) {
        emitters.reserve(compiled.emitters.size());
        for (const CompiledEmitter& emitter : compiled.emitters)
            emitters.emplace_back(emitter, compiled.variant.spawns);
    }

    std::vector<EmitterCode> emitters;
};

} // namespace osgParticleLesson
