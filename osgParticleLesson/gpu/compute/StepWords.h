#pragma once

#include "gpu/StepLog.h"
#include "gpu/compute/ComputeLayout.h"

namespace osgParticleLesson {

/// The description of one pass or step, as the block Step of control.glsl reads it.
class StepWords {
public:
    /// `half` is the half of the double-buffered slots that the pass writes, and `wind` is the program's kind.
    StepWords(const CompiledEffect& compiled, const ComputeLayout& layout, const Inputs& inputs, stepWord::Kinds kind,
              std::uint32_t half, WindKind wind);

    /// Adds all that a logged step holds. `position` is the step's place in the log.
    void describe(const LoggedStep& step, std::uint64_t position);

    void addTrees(const Inputs& inputs);

    /// Adds each emitter's births, and returns the largest number that any emitter has.
    std::uint32_t addBirths(const std::vector<std::vector<Births>>& births);
    void markEmptied(std::size_t emitter) { wordOf(emitter, emitterWord::IsEmptied) = 1; }

    const std::vector<std::uint32_t>& words() const { return _words; }

private:
    std::uint32_t& wordOf(std::size_t emitter, std::uint32_t word) {
        return _words[_firstEmitter + emitter * emitterWord::Count + word];
    }
    std::uint32_t nextExtra() const { return static_cast<std::uint32_t>(_words.size() - _firstExtra); }
    void addFloats(const float* floats, std::size_t count);
    void addChildren(const std::vector<std::pair<std::size_t, ChildBirth>>& children);

    const CompiledEffect& _compiled;
    const ComputeLayout& _layout;
    std::vector<std::uint32_t> _words;
    std::size_t _firstEmitter;
    std::size_t _firstExtra;
};

} // namespace osgParticleLesson
