#pragma once

#include "cpu/CpuFrame.h"
#include "cpu/Interpreter.h"

namespace osgParticleLesson {

/// Each emitter's render kernel, with only some of its `drawn` slots. Get it from CompiledEffect::derived().
template <int... Slots> struct ShownCode {
    explicit ShownCode(const CompiledEffect& compiled) {
        for (std::size_t index = 0; index < compiled.emitters.size(); ++index) {
            Kernel kernel = compiled.emitters[index].render;
            const auto isUnused = [](const Kernel::Output& output) {
                return output.slot >= drawn::Color && ((output.slot != Slots) && ...);
            };
            kernel.outputs.erase(std::remove_if(kernel.outputs.begin(), kernel.outputs.end(), isUnused),
                                 kernel.outputs.end());
            emitters.emplace_back(kernel, PageShape{compiled.derived<EffectCode>().emitters[index].shape.stride});
        }
    }

    std::vector<Code> emitters; ///< Besides `Slots`, each gives the position, the anchor and the offset.
};

/// The results of a ShownCode for one page.
struct ShownPage {
    const float* column(int slot) const { return interpreter.extra(slot); }
    float at(int slot, std::uint32_t index) const { return interpreter.extra(slot)[index]; }
    osg::Vec3f vectorAt(int slot, std::uint32_t index) const {
        return {at(slot, index), at(slot + 1, index), at(slot + 2, index)};
    }

    /// Returns a particle's position in the emitter's space, measured from `anchor`, and without the offset.
    osg::Vec3f placeAt(std::uint32_t index, const osg::Vec3f& anchor) const {
        return (vectorAt(drawn::Anchor, index) - anchor) + vectorAt(drawn::Position, index);
    }

    const Interpreter& interpreter;
    std::uint32_t count;
};

/// Runs the code on up to `mostPages` pages, which are spread evenly. `visit` is also told how many particles each
/// stands for.
template <typename Visit>
void forEachShownPage(const Code& code, const CpuFrame::Emitter& emitter, const Inputs& inputs, std::size_t mostPages,
                      const Visit& visit) {
    if (emitter.count == 0) return;
    const std::size_t spacing = (emitter.pages.size() - 1) / mostPages + 1;
    std::size_t sampled = 0;
    for (std::size_t index = spacing / 2; index < emitter.pages.size(); index += spacing)
        sampled += emitter.pages[index].count;
    Interpreter interpreter(code, inputs);
    for (std::size_t index = spacing / 2; index < emitter.pages.size(); index += spacing) {
        const PageView& page = emitter.pages[index];
        if (page.count == 0) continue;
        interpreter.run(page.page->columns.data(), nullptr, page.count);
        visit(ShownPage{interpreter, page.count}, static_cast<float>(emitter.count) / static_cast<float>(sampled));
    }
}

/// The frame's inputs with an eye so far off that no particle fades or moves for it. They last until this thread asks
/// again.
inline const Inputs& inputsWithoutEye(const Frame& frame) {
    thread_local Inputs inputs;
    inputs.copyWords(frame.inputs);
    for (const int eye : {input::EyeInWorld, input::EyeInLocal}) inputs.setVector(eye, {0.0, 0.0, 1e12});
    for (const int axes : {input::WorldToView, input::LocalToView}) inputs.setAxes(axes, {});
    return inputs;
}

} // namespace osgParticleLesson
