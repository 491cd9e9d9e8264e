#include "render/SpriteRecords.h"

#include "base/Affine.h"
#include "cpu/TexelLanes.h"
#include "render/ViewDetail.h"
#include "textures/Sprites.h"

#include <algorithm>

namespace osgParticleLesson {
namespace {

/// The planes before this one are always stored.
constexpr std::size_t firstOptionalPlane = 3;

/// The words of the header. spriteRecord.glsl knows them by their texels.
namespace header {
enum : std::size_t {
    PlaneStride,
    /// One bit for each optional plane, bit 8 for a ribbon, and bits 9 and 10 for a mirrored X or Y. The third byte is
    /// the erosion, and the fourth its grain.
    StoredPlanes,
    Facing,
    Scale,
    Columns,
    Rows,
    FirstLayer,
    Layers,
    Softness,
    Relief, ///< Bit 0 says whether it has relief. The other bits are 0, or the place of its LightBlock plus 1.
    Image,  ///< -1 for a computed sprite.
    Daylight,
    ToView, ///< Three axes, each followed by one component of the view's up.
    Detail = ToView +
             12, ///< Detail::texel(); or a ribbon's longest link, in metres and in pixels, of which the longer counts.
    Constants = Detail + 4 ///< A texel in place of each optional plane.
};
} // namespace header

} // namespace

SpriteRecords::SpriteRecords(const CompiledEffect& compiled, std::size_t index, const SpriteKind* sprite,
                             bool hasDetails)
    : _emitter(index), _inWorld(compiled.emitters[index].look.inWorld), _isVolume(compiled.emitters[index].isVolume),
      _isRibbon(compiled.emitters[index].look.primitive == Look::Primitive::Ribbon),
      _longestLink(static_cast<float>(compiled.emitters[index].look.longestLink)),
      _linkPixels(ViewDetail::linkPixelsOf(compiled.emitters[index].look)),
      _code(planWords(compiled.emitters[index], hasDetails)), _makeDetailed([&compiled, index, sprite] {
          return std::make_unique<SpriteRecords>(compiled, index, sprite, true);
      }) {
    for (const Word& word : _words)
        if (word.place == Word::Place::Column) _code.alsoRead(static_cast<int>(word.offset / arrayStride));
    const CompiledEmitter& emitter = compiled.emitters[index];
    if (!_isRibbon) _code.alsoRead(attribute::IdLow);
    _header[header::Facing] = static_cast<float>(emitter.look.facing);
    _header[header::Columns] = static_cast<float>(sprite ? 1 : emitter.look.columns);
    _header[header::Rows] = static_cast<float>(sprite ? 1 : emitter.look.rows);
    _header[header::FirstLayer] = static_cast<float>(sprite ? firstLayerOf(*sprite) : 0);
    _header[header::Layers] = static_cast<float>(sprite ? sprite->cells : 1);
    _header[header::Softness] = static_cast<float>(emitter.config->get("softness").toNumber());
    _header[header::Relief] = floatOf(sprite && sprite->hasRelief ? 1 : 0);
    _header[header::Image] = sprite ? -1.0F : 0.0F;
}

const SpriteRecords& SpriteRecords::withDetails() const {
    std::call_once(_detailing, [&] { _detailed = _makeDetailed(); });
    return *_detailed;
}

/// Returns the emitter's kernel without the outputs that can be read where they are already.
Kernel SpriteRecords::planWords(const CompiledEmitter& emitter, bool hasDetails) {
    static_assert(seen::Count == 4 * mostPlanes);
    std::array<Instruction, seen::Count> sources{};
    std::array<int, seen::Count> instructions{};
    for (const Kernel::Output& output : emitter.inView.outputs) {
        sources[output.slot] = emitter.inView.code[output.instruction];
        instructions[output.slot] = output.instruction;
    }
    Kernel kernel{emitter.inView.code, {}, emitter.inView.tables};
    std::uint32_t stored = 0;
    for (std::size_t plane = 0; plane < mostPlanes - (hasDetails ? 0 : 1); ++plane) {
        const Instruction* const own = &sources[4 * plane];
        if (plane >= firstOptionalPlane) {
            const std::size_t optional = plane - firstOptionalPlane;
            const bool isConstant =
                std::all_of(own, own + 4, [](const Instruction& each) { return each.op == Op::Constant; });
            for (std::size_t word = 0; isConstant && word < 4; ++word)
                _header[header::Constants + 4 * optional + word] = floatOf(own[word].immediate);
            if (isConstant) continue;
            stored |= 1U << optional;
        }
        for (std::size_t part = 0; part < 4; ++part) {
            Word& word = _words[4 * _planes + part];
            // The centre keeps its place among the outputs, for sorting.
            if (plane == 0 && part == 3) continue;
            if (plane > 0 && own[part].op == Op::Attribute) {
                word = {Word::Place::Column, own[part].immediate * arrayStride};
            } else if (plane > 0 && own[part].op == Op::Constant) {
                word = {Word::Place::Constant, static_cast<std::uint32_t>(_constants.size())};
                _constants.insert(_constants.end(), launchLanes, floatOf(own[part].immediate));
            } else {
                word = {Word::Place::Output, static_cast<std::uint32_t>(kernel.outputs.size()) * arrayStride};
                kernel.outputs.push_back({static_cast<int>(kernel.outputs.size()), instructions[4 * plane + part]});
            }
        }
        ++_planes;
    }
    const auto erosion = static_cast<std::uint32_t>(std::lround(255.0 * emitter.config->get("erosion").toNumber()));
    const auto grain = static_cast<std::uint32_t>(emitter.config->get("grain").toNumber());
    _header[header::StoredPlanes] = floatOf(stored | (_isRibbon ? 256U : 0U) | erosion << 16U | grain << 24U);
    return kernel;
}

SpriteRecords::Header SpriteRecords::headerFor(const Target& target, const View& view, float daylight) const {
    Header words = _header;
    const osg::Matrixd& toNode = view.nodeToView;
    words[header::PlaneStride] = floatOf(static_cast<std::uint32_t>(target.particles));
    words[header::Daylight] = daylight;
    if (_isVolume) words[header::Relief] = floatOf(bitsOf(words[header::Relief]) | (target.lightBlock + 1) << 1U);
    words[header::Scale] = static_cast<float>(xScaleOf(toNode));
    if (words[header::Image] == 0.0F) words[header::Image] = static_cast<float>(target.image);
    const osg::Matrixd& toView = _inWorld ? view.worldToView : view.nodeToView;
    for (int axis = 0; axis < 3; ++axis) {
        for (int part = 0; part < 3; ++part)
            words[header::ToView + 4 * axis + part] = static_cast<float>(toView(axis, part));
        words[header::ToView + 4 * axis + 3] = static_cast<float>(view.up[axis]);
    }
    if (determinantOf(toView) < 0.0)
        words[header::StoredPlanes] = floatOf(bitsOf(words[header::StoredPlanes]) | (view.up.y() < 0.0 ? 1024U : 512U));

    // The gaps between the ranks that a ribbon keeps are up to about twice their mean.
    const Detail& detail = target.shown->detail;
    const float stretch = detail.scale < 1.0F ? 2.5F / std::max(detail.scale, 1e-6F) : 1.0F;
    const bool isDecimated = target.shown->particles.count < view.frame.particlesOf(_emitter).count;
    const osg::Vec4f own = _isRibbon ? osg::Vec4f(_longestLink > 0.0F ? _longestLink * stretch : 1e30F,
                                                  isDecimated ? 3.0F * _linkPixels : 0.0F, 0.0F, 0.0F)
                                     : detail.texel();
    std::copy_n(own.ptr(), 4, &words[header::Detail]);
    return words;
}

void SpriteRecords::writeHeader(const Target& target, const View& view, float daylight) const {
    lanes::copyTexels(headerFor(target, view, daylight).data(), headerTexels, target.data);
}

void SpriteRecords::writeOne(const Target& target, const View& view, float daylight,
                             std::array<float, seen::Count> slots) const {
    Header words = headerFor(target, view, daylight);
    words[header::StoredPlanes] = 0.0F;
    words[header::Facing] = static_cast<float>(Look::Facing::Screen);
    std::copy_n(Detail().texel().ptr(), 4, &words[header::Detail]);
    std::copy(slots.begin() + 4 * firstOptionalPlane, slots.end(), &words[header::Constants]);
    slots[seen::Center + 3] = floatOf(target.texel);
    lanes::copyTexels(words.data(), headerTexels, target.data);
    lanes::copyTexels(slots.data(), firstOptionalPlane, target.data + 4 * headerTexels);
}

void SpriteRecords::write(const Target& target, const lanes::Segment& segment, const Interpreter& interpreter) const {
    const std::array<const float*, 3> places{interpreter.extra(0) + segment.lane, interpreter.column(0) + segment.lane,
                                             _constants.data()};
    std::array<const float*, 4 * mostPlanes> words; // NOLINT(cppcoreguidelines-pro-type-member-init): filled next
    for (std::size_t index = 0; index < 4 * _planes; ++index)
        words[index] = places[static_cast<std::size_t>(_words[index].place)] + _words[index].offset;
    std::array<float, launchLanes> headerPlace; // NOLINT(cppcoreguidelines-pro-type-member-init): filled next
    std::fill_n(headerPlace.begin(), (segment.count + 3) / 4 * 4, floatOf(target.texel));
    words[3] = headerPlace.data();

    // The shader needs the serial only to thin, and finds it in the last bits of the aspect.
    std::array<float, launchLanes> aspects; // NOLINT(cppcoreguidelines-pro-type-member-init): filled next
    if (!_isRibbon && target.shown->detail.mayThin()) {
        const float* const ids = interpreter.column(attribute::IdLow) + segment.lane;
        const float* const given = std::exchange(words[seen::Shape + 1], aspects.data());
        for (std::uint32_t index = 0; index < (segment.count + 3) / 4 * 4; ++index)
            aspects[index] = floatOf((bitsOf(given[index]) & ~(lanes::rankCount - 1)) |
                                     (bitsOf(ids[index]) & (lanes::rankCount - 1)));
    }
    lanes::interleave(words.data(), _planes, segment.count, target.data + 4 * (headerTexels + segment.first),
                      target.particles);
}

} // namespace osgParticleLesson
