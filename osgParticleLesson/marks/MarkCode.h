#pragma once

#include "cpu/Code.h"

namespace osgParticleLesson {

/// The kernels of one emitter of marks. A mark is a *row* of floats: what those kernels read of its columns, and of the
/// inputs of the step of its birth. So one launch takes the marks of any instances, living or gone.
class MarkCode {
public:
    /// Call it only for an emitter that has a Marking. The effect keeps the result.
    static const MarkCode& of(const CompiledEffect& compiled, std::size_t emitter);

    MarkCode(const CompiledEmitter& source, std::size_t number);

    std::size_t rowSize() const { return columns.size() + inputs.size(); }

    /// `inView` and `extent` have the age, in steps, as this column, and a row as the next ones.
    static constexpr int ageColumn = 0;

    const CompiledEmitter& emitter;
    std::size_t index;        ///< The emitter's, in its effect.
    std::vector<int> columns; ///< The first words of a row.
    std::vector<int> inputs;  ///< The rest.
    Code birth;
    Code childBirth;
    Code inView;
    Code extent;

private:
    Kernel readingRows(Kernel kernel) const;
};

} // namespace osgParticleLesson
