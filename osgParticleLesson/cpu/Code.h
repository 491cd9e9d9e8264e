#pragma once

#include "kernel/Program.h"

namespace osgParticleLesson {

/// Floats in the widest vector that the interpreter uses. Arrays are padded by this much.
inline constexpr std::uint32_t widestVector = 16;

/// The most particles that one pass of the interpreter takes, chosen so that its arrays stay in the first-level cache.
inline constexpr std::uint32_t largestPage = 256;

/// A kernel in the form that the vector interpreter runs: each step is one loop over whole arrays.
struct Code {
    /// Where an operand lies. The first two banks hold one vector per value, and the others one array.
    enum Bank : std::uint8_t { Constants, Shared, Scratch, Source, Target, Extra, BankCount };

    /// Pairs of instructions that run as one loop.
    enum class Fusion : std::uint8_t { None, MultiplyAdd, HashUnit };

    struct Operand {
        std::uint32_t offset = 0; ///< In floats.
        Bank bank = Constants;
    };

    /// Op::Attribute copies its operand, and Op::Input spreads the input numbered by its operand's offset.
    struct Step {
        Op op = Op::Attribute;
        Fusion fusion = Fusion::None;
        Operand result;
        std::array<Operand, 3> operands;
    };

    /// An Op::Fetch or an Op::Sweep, which go through the particles one by one.
    struct Call {
        std::vector<Step> stepsBefore;
        Table table; ///< Null for a sweep.
        std::uint32_t collider = 0;
        std::array<Operand, 6> operands;
        std::array<Operand, 5> results;
    };

    /// Columns lie `stride` floats apart. Output slots from `targetSlots` on go to the Extra bank.
    /// The source and the target of the code may be the same memory.
    Code(const Kernel& kernel, std::uint32_t stride, int targetSlots);

    std::vector<Step> sharedSteps; ///< The work that is the same for all particles.
    std::vector<Call> calls;
    std::vector<Step> steps; ///< After the last call.
    std::vector<float> constants;
    std::uint32_t sharedSize = 0; ///< Floats.
    std::uint32_t scratchSize = 0;
    std::uint32_t extraSize = 0;
    std::vector<int> untouchedColumns;
    int usedColumns = attribute::Age; ///< It touches none from this one on, and nor does measuring but for anchors.
};

struct UpdateCode {
    UpdateCode(const Update& update, std::uint32_t stride, int columns)
        : quick(update.quick, stride, columns), full(update.full, stride, columns),
          collides(!update.full.code.empty()) {}

    Code quick;
    Code full;
    bool collides;
};

/// The kernels of one emitter, and the shape of its pages.
struct EmitterCode {
    explicit EmitterCode(const EmitterProgram& emitter);

    std::uint32_t pageSize; ///< Particles.
    std::uint32_t stride;
    Code init;
    Code initFromEvent;
    UpdateCode firstUpdate;
    UpdateCode leap;
    UpdateCode update;
    Code render; ///< All its slots go to the Extra bank.
    Code depth;  ///< Likewise.
    std::vector<Code> actions;
};

/// For Program::derived().
struct ProgramCode {
    explicit ProgramCode(const Program& program) : emitters(program.emitters.begin(), program.emitters.end()) {}

    std::vector<EmitterCode> emitters;
};

} // namespace osgParticleLesson
