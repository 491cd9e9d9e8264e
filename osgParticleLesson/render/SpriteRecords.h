#pragma once

#include "cpu/Interpreter.h"
#include "model/SpriteKinds.h"
#include "render/ParticleSource.h"

namespace osgParticleLesson {

/// Writes one emitter's particles in the form that all billboards and ribbons share, which spriteRecord.glsl reads.
///
/// A header holds what is the same for all of them. Planes follow, each with one texel for every particle: its centre
/// in the view and the header's place, its colour, its shape, and then those of the optional parts that are not
/// constant.
class SpriteRecords {
public:
    static constexpr std::size_t headerTexels = 12;

    /// `index` is the emitter's place in the effect. `sprite` is null for an emitter that has an image file.
    /// Only with `hasDetails` is the last plane written, which few views read.
    SpriteRecords(const CompiledEffect& compiled, std::size_t index, const SpriteKind* sprite, bool hasDetails);

    /// The same records with their details, made on first use. Any thread may call it.
    const SpriteRecords& withDetails() const;

    std::size_t texelsFor(std::size_t particles) const { return headerTexels + _planes * particles; }

    /// Where one emitter's records go.
    struct Target {
        float* data;              ///< Where the header is written.
        std::uint32_t texel;      ///< The header's place in its buffer.
        std::size_t particles;    ///< The number of particles in each plane.
        std::uint32_t lightBlock; ///< The place of the LightBlock in the buffer, if the emitter is a volume.
        unsigned int image;       ///< The number of the sampler that has its image file, if it has one.
        const Shown* shown;
    };

    void writeHeader(const Target& target, const View& view, float daylight) const;

    /// The code for the Interpreter that write() is given.
    const Code& code() const { return _code; }

    /// Writes a segment of the interpreter's last launch, whose `first` is its place in the planes. The centres are the
    /// interpreter's `seen::Center` outputs.
    void write(const Target& target, const lanes::Segment& segment, const Interpreter& interpreter) const;

    /// The size of one record that has no optional plane, with its header.
    static constexpr std::size_t texelsOfOne = headerTexels + 3;

    /// Writes a header and one record, from the values of the `seen` slots.
    void writeOne(const Target& target, const View& view, float daylight, std::array<float, seen::Count> slots) const;

private:
    using Header = std::array<float, 4 * headerTexels>;

    Header headerFor(const Target& target, const View& view, float daylight) const;

    static constexpr std::size_t mostPlanes = 8;

    /// Where the values of one word of a plane are found.
    struct Word {
        enum class Place { Output, Column, Constant } place = Place::Constant;
        std::uint32_t offset = 0; ///< In floats, from the first output, the first column, or the first constant.
    };

    Kernel planWords(const CompiledEmitter& emitter, bool hasDetails);

    std::size_t _emitter;
    bool _inWorld;
    bool _isVolume;
    bool _isRibbon;
    float _longestLink;
    float _linkPixels;
    std::size_t _planes = 0;
    std::array<Word, 4 * mostPlanes> _words{};
    std::vector<float> _constants; ///< Each constant is repeated to fill a launch.
    Header _header{};
    Code _code;

    std::function<std::unique_ptr<SpriteRecords>()> _makeDetailed;
    mutable std::once_flag _detailing;
    mutable std::unique_ptr<SpriteRecords> _detailed;
};

} // namespace osgParticleLesson
