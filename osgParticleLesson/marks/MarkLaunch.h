#pragma once

#include "cpu/Interpreter.h"
#include "marks/MarkList.h"

namespace osgParticleLesson {

/// One mark at one time. It lasts until its list changes.
struct ShownMark {
    ShownMark(const MarkList& list, std::size_t index, double time)
        : row(list.row(index)),
          age(static_cast<float>(std::max(time - list[index].birth, 0.0) / list.compiled()->step)),
          fade(list[index].fadeAt(static_cast<float>(time - list[index].birth))) {}

    const float* row;
    float age; ///< In steps.
    float fade;
    bool joinsNext = false; ///< Whether a ribbon goes on from it to the next one.
};

/// Sets the inputs that marks read of a view. `worldToView` counts only for its axes.
inline void setMarkView(Inputs& inputs, const osg::Vec3d& eye, const osg::Matrixd& worldToView) {
    const osg::Vec3d anchor = nearestAnchor(eye);
    inputs.setVector(input::EyeAnchor, anchor);
    inputs.setVector(input::EyeInWorld, eye - anchor);
    inputs.setAxes(input::WorldToView, worldToView);
    inputs.setAxes(input::LocalToView, worldToView);
}

/// Runs the kernel that gives the `marked` slots, and calls `done(interpreter, firstMark, count)` after each launch.
template <typename Done>
void showMarks(const MarkCode& code, Span<const ShownMark> marks, const Inputs& view, const Done& done) {
    Interpreter interpreter(code.inView);
    const std::size_t words = code.rowSize();
    for (std::size_t first = 0; first < marks.size(); first += launchLanes) {
        const Span<const ShownMark> some = marks.slice(first, std::min<std::size_t>(first + launchLanes, marks.size()));
        float* column = interpreter.column(MarkCode::ageColumn);
        for (const ShownMark& mark : some) {
            *column++ = mark.age;
            for (std::size_t word = 0; word < words; ++word) column[(word + 1) * arrayStride - 1] = mark.row[word];
        }
        const lanes::Segment segment{nullptr, 0, 0, 0, static_cast<std::uint32_t>(some.size()), &view, 0, 0};
        interpreter.run({&segment, 1});
        float* alpha = interpreter.extra(marked::Color + 3);
        for (const ShownMark& mark : some) *alpha++ *= mark.fade;
        done(interpreter, first, some.size());
    }
}

} // namespace osgParticleLesson
