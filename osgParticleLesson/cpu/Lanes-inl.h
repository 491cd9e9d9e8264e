// What the vector loops share. Highway includes it once for each instruction set, so its guard toggles.
#if defined(OSGPARTICLELESSON_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OSGPARTICLELESSON_LANES_INL_H
#undef OSGPARTICLELESSON_LANES_INL_H
#else
#define OSGPARTICLELESSON_LANES_INL_H
#endif

#include "cpu/Lanes.h"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace osgParticleLesson::lanes::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, blockLanes>;
using Uints = hn::RebindToUnsigned<Floats>;
using Ints = hn::RebindToSigned<Floats>;
using V = hn::Vec<Floats>;
using U = hn::Vec<Uints>;

HWY_INLINE V splat(float number) { return hn::Set(Floats(), number); }
HWY_INLINE U bits(V value) { return hn::BitCast(Uints(), value); }
template <class Vector> HWY_INLINE V asFloats(Vector value) { return hn::BitCast(Floats(), value); }
HWY_INLINE V multiplyAdd(V a, V b, V c) { return hn::Add(hn::Mul(a, b), c); }

/// Calls `move(lane, kept, order)` for each vector of a block that has any of those lanes. `order` takes them to the
/// vector's start, and `kept` counts those of earlier vectors. Highway 1.0's Compress() copies a table for each call.
template <typename Move> HWY_INLINE void forEachCompression(std::uint32_t lanes, const Move& move) {
    const std::size_t width = hn::Lanes(Floats());
    for (std::size_t lane = 0, kept = 0; lanes >> lane != 0; lane += width) {
        std::array<std::int32_t, blockLanes> sources{};
        std::size_t count = 0;
        for (std::size_t index = 0; index < width; ++index) {
            sources[count] = static_cast<std::int32_t>(index);
            count += lanes >> (lane + index) & 1U;
        }
        if (count > 0) move(lane, kept, hn::SetTableIndices(Floats(), sources.data()));
        kept += count;
    }
}

/// Copies the selected lanes of some columns of a block to `target(n)`, which may be overrun by a block's lanes.
template <typename Target>
HWY_INLINE void copySelected(const Block& block, Span<const int> columns, const Target& target) {
    forEachCompression(
        static_cast<std::uint16_t>(~block.dead), [&](std::size_t lane, std::size_t kept, const auto& order) HWY_ATTR {
            for (std::size_t index = 0; index < columns.size(); ++index)
                hn::StoreU(hn::TableLookupLanes(hn::Load(Floats(), block.column(columns[index]) + lane), order),
                           Floats(), target(index) + kept);
        });
}

} // namespace osgParticleLesson::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
