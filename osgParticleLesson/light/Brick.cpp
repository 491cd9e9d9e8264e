#include "light/Brick.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "light/Brick.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#include <algorithm>
#include <utility>

HWY_BEFORE_NAMESPACE();
namespace osgParticleLesson::brick::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, nodes>;
using V = hn::Vec<Floats>;

/// The depth that is added at each node, by row, slice and column. A splat may overhang the rows and the slices.
constexpr int overhang = Splat::width - 1;
using Densities = std::array<std::array<std::array<float, nodes>, nodes + 2 * overhang>, nodes + 2 * overhang>;

/// A puff's profile across the light, at some distances from its centre.
HWY_INLINE V profileAt(V distances, V perSquaredRadius) {
    const V inside = hn::Max(hn::NegMulAdd(hn::Mul(distances, distances), perSquaredRadius, hn::Set(Floats(), 1.0F)),
                             hn::Zero(Floats()));
    return hn::Mul(inside, inside);
}

HWY_INLINE void addSplat(const Splat& splat, const std::array<int, 3>& corner, Densities& densities) {
    const Floats floats;
    const auto width = static_cast<int>(hn::Lanes(floats));
    const V perSquaredRadius = hn::Set(floats, 1.0F / (splat.radius * splat.radius));
    alignas(64) std::array<std::array<float, nodes>, 2>
        weights; // NOLINT(cppcoreguidelines-pro-type-member-init): filled next
    float product = 1.0F;
    for (int axis = 0; axis < 2; ++axis) {
        for (int node = 0; node < Splat::width; node += width)
            hn::Store(
                profileAt(hn::Add(hn::Iota(floats, 0.0F),
                                  hn::Set(floats, static_cast<float>(splat.first[axis] + node) - splat.place[axis])),
                          perSquaredRadius),
                floats, &weights[axis][node]);
        product *= (weights[axis][0] + weights[axis][1]) + (weights[axis][2] + weights[axis][3]) + weights[axis][4];
    }

    // Depth builds up evenly along the light's way through the puff.
    const float depth = splat.depth / product;
    const float perThickness = 1.0F / std::min(1.2F * splat.radius, Splat::slices - 1.0F);
    const float start = (static_cast<float>(splat.first[2]) - splat.place.z()) * perThickness + 0.5F;
    const auto reachedAt = [&](float slice) {
        return depth * std::min(std::max(start + slice * perThickness, 0.0F), 1.0F);
    };
    const std::array<float, Splat::slices> along{reachedAt(0.0F), reachedAt(1.0F) - reachedAt(0.0F),
                                                 reachedAt(2.0F) - reachedAt(1.0F), depth - reachedAt(2.0F)};

    const int left = splat.first[0] - corner[0];
    const int bottom = splat.first[1] - corner[1] + overhang;
    const int front = splat.first[2] - corner[2] + overhang;
    for (int column = std::max(left, 0) & -width; column < std::min(left + Splat::width, nodes); column += width) {
        const V fromLeft = hn::Add(hn::Iota(floats, 0.0F), hn::Set(floats, static_cast<float>(column - left)));
        const V across = hn::IfThenElseZero(
            hn::Lt(hn::Abs(hn::Sub(fromLeft, hn::Set(floats, 2.0F))), hn::Set(floats, 2.5F)),
            profileAt(hn::Add(fromLeft, hn::Set(floats, static_cast<float>(splat.first[0]) - splat.place.x())),
                      perSquaredRadius));
        for (int row = 0; row < Splat::width; ++row) {
            const V weight = hn::Mul(across, hn::Set(floats, weights[1][row]));
            for (int slice = 0; slice < Splat::slices; ++slice) {
                float* const sums = &densities[bottom + row][front + slice][column];
                hn::Store(hn::MulAdd(weight, hn::Set(floats, along[slice]), hn::Load(floats, sums)), floats, sums);
            }
        }
    }
}

HWY_INLINE void encode(V depths, Texel& texel, int column) {
    const Floats floats;
    const V codes = hn::MulAdd(hn::Mul(depths, hn::ApproximateReciprocal(hn::Add(depths, hn::Set(floats, halfDepth)))),
                               hn::Set(floats, 256.0F), hn::Set(floats, 0.5F));
    const hn::Rebind<std::uint8_t, Floats> bytes;
    hn::StoreU(hn::DemoteTo(bytes, hn::ConvertTo(hn::RebindToSigned<Floats>(), codes)), bytes,
               reinterpret_cast<std::uint8_t*>(texel.data()) + column);
}

void fillBrick(const Splat* splats, Span<const std::uint32_t> order, const std::array<int, 3>& corner, const Crop& crop,
               Texel* texels, Shade& shade) {
    const Floats floats;
    const auto width = static_cast<int>(hn::Lanes(floats));

    // Only the crop is read again. Outside it, sums go on from whatever is there.
    alignas(64) thread_local Densities ofThisThread;
    Densities& densities = ofThisThread;
    for (int row = crop.firstRow; row <= crop.lastRow; ++row)
        for (int slice = crop.firstSlice + 1; slice <= crop.lastSlice; ++slice)
            for (int column = 0; column < nodes; column += width)
                hn::Store(hn::Zero(floats), floats, &densities[overhang + row][overhang + slice][column]);
    for (const std::uint32_t each : order) addSplat(splats[each], corner, densities);

    const int slices = crop.lastSlice - crop.firstSlice + 1;
    for (int row = crop.firstRow; row <= crop.lastRow; ++row, texels += slices) {
        texels[0] = {};
        for (int column = 0; column < nodes; column += width) {
            V depths = hn::Zero(floats);
            for (int slice = 1; slice < slices; ++slice) {
                depths = hn::Add(
                    depths, hn::Load(floats, &densities[overhang + row][overhang + crop.firstSlice + slice][column]));
                encode(depths, texels[slice], column);
            }
            depths = hn::Add(depths, hn::Load(floats, &shade.depths[row][column]));
            hn::Store(depths, floats, &shade.depths[row][column]);
            encode(depths, shade.texels[row], column);
        }
    }
}

} // namespace osgParticleLesson::brick::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace osgParticleLesson::brick {

HWY_EXPORT(fillBrick);

void fill(const Splat* splats, Span<const std::uint32_t> order, const std::array<int, 3>& corner, const Crop& crop,
          Texel* texels, Shade& shade) {
    HWY_DYNAMIC_DISPATCH(fillBrick)(splats, order, corner, crop, texels, shade);
}

} // namespace osgParticleLesson::brick
#endif
