#pragma once

#include "cpu/Launcher.h"

namespace osgParticleLesson {

/// Each emitter's render kernel, with only some of its `drawn` slots. Get it from CompiledEffect::derived().
template <int... Slots> struct ShownCode {
    explicit ShownCode(const CompiledEffect& compiled) {
        for (const CompiledEmitter& emitter : compiled.emitters) {
            Kernel kernel = emitter.render;
            const auto isUnused = [](const Kernel::Output& output) {
                return output.slot >= drawn::Color && ((output.slot != Slots) && ...);
            };
            kernel.outputs.erase(std::remove_if(kernel.outputs.begin(), kernel.outputs.end(), isUnused),
                                 kernel.outputs.end());
            emitters.emplace_back(kernel);
        }
    }

    std::vector<Code> emitters; ///< Besides `Slots`, each gives the position, the anchor and the offset.
};

/// The results of a ShownCode for one segment of a launch.
struct ShownSegment : lanes::Segment {
    const float* column(int slot) const { return interpreter.extra(slot) + lane; }
    float at(int slot, std::uint32_t index) const { return column(slot)[index]; }
    osg::Vec3f vectorAt(int slot, std::uint32_t index) const {
        return {at(slot, index), at(slot + 1, index), at(slot + 2, index)};
    }

    /// Returns a particle's position in the emitter's space, measured from `anchor`, and without the offset.
    osg::Vec3f placeAt(std::uint32_t index, const osg::Vec3f& anchor) const {
        return (vectorAt(drawn::Anchor, index) - anchor) + vectorAt(drawn::Position, index);
    }

    const Interpreter& interpreter;
};

/// A Launcher of a ShownCode that calls `visit(ShownSegment)`.
template <typename Visit> auto launchShown(const Code& code, Visit visit) {
    return Launcher(code, [visit](const Interpreter& interpreter, Span<const lanes::Segment> segments) {
        for (const lanes::Segment& segment : segments) visit(ShownSegment{segment, interpreter});
    });
}

/// Up to about `most` of some particles, in whole blocks that are spread evenly.
class BlockSample {
public:
    BlockSample(const Particles& particles, std::size_t most)
        : _particles(particles), _spacing(std::max<std::size_t>((particles.count + most - 1) / most, 1)) {}

    /// How many particles each stands for.
    float weight() const {
        if (_spacing == 1) return 1.0F;
        std::size_t sampled = 0;
        forEachRange([&](Span<const Block> blocks) { sampled += blocks[0].count; });
        return static_cast<float>(_particles.count) / static_cast<float>(sampled);
    }

    template <typename Visit> void forEachRange(const Visit& visit) const {
        if (_spacing == 1) return visit(_particles.blocks);
        for (std::size_t index = _spacing / 2; index < _particles.blocks.size(); index += _spacing)
            visit(_particles.blocks.slice(index, index + 1));
    }

private:
    Particles _particles;
    std::size_t _spacing;
};

} // namespace osgParticleLesson
