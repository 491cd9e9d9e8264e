#pragma once

#include "kernel/Kernel.h"

namespace osgParticleLesson {

/// An instruction as the interpreter will run it.
struct Operation {
    Instruction instruction;
    bool varies = false;  ///< Whether its result may differ among particles.
    bool isFused = false; ///< See Code::variantOf().
};

/// A kernel's instructions, made ready to be run one loop each. The results are the same to the bit.
///
/// A product or a hash with one use is fused into that use. Operations of the same kind are then moved together, as far
/// as what they read allows, because going from one kind of loop to another costs as much as a loop over 40 particles.
struct OrderedKernel {
    /// `inputsVary` is as in findVarying().
    OrderedKernel(const Kernel& kernel, bool inputsVary);

    std::vector<Operation> operations;
    std::vector<Kernel::Output> outputs;
};

} // namespace osgParticleLesson
