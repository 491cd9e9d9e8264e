#include "wind/WindLanes.h"

#include "base/Prefetch.h"

#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "wind/WindLanes.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace osgParticleLesson::windLanes::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
constexpr std::size_t batchSize = 16;
constexpr std::size_t pairSize = 8; ///< The floats of two levels' texels, which lie side by side.
using Floats = hn::CappedTag<float, batchSize>;
using PairFloats = hn::CappedTag<float, pairSize>;
using Ints = hn::RebindToSigned<Floats>;
using V = hn::Vec<Floats>;
using Row = std::array<float, batchSize>;
using Pair = std::array<float, pairSize>;

HWY_INLINE V splat(float number) { return hn::Set(Floats(), number); }

/// From 0 to `most`. NaN gives 0.
HWY_INLINE V held(V number, float most) {
    return hn::IfThenElseZero(hn::Gt(number, splat(0.0F)), hn::Min(number, splat(most)));
}

template <typename Vector> HWY_INLINE Vector mix(Vector from, Vector to, Vector share) {
    return hn::Add(from, hn::Mul(hn::Sub(to, from), share));
}

/// Samples batches of places. Particles of one emitter mostly share a cell, so the last cell's corners are kept, and a
/// batch that lies wholly in it reads no texels. Both ways do the same arithmetic.
class Sampler {
public:
    explicit Sampler(const Moment& moment)
        : _moment(moment), _eastward(moment.columns > 1 ? moment.levels : 0),
          _northward(moment.rows > 1 ? std::size_t{moment.levels} * moment.columns : 0) {}

    void sampleBatch(const std::array<const float*, 3>& places, const std::array<float*, 3>& winds, std::size_t count) {
        if (locate(places) && sampleInKeptCell(places[2], winds)) return;
        findLevels(places[2], count);
        for (std::size_t lane = 0; lane < batchSize; lane += hn::Lanes(Floats())) {
            V x0, y0, z0, h0, x1, y1, z1,
                h1; // NOLINT(readability-isolate-declaration,cppcoreguidelines-init-variables): filled next
            hn::LoadInterleaved4(Floats(), _lows[lane].ptr(), x0, y0, z0, h0);
            hn::LoadInterleaved4(Floats(), _highs[lane].ptr(), x1, y1, z1, h1);
            const V share = shareBetween(h0, h1, hn::LoadU(Floats(), places[2] + lane));
            hn::StoreU(mix(x0, x1, share), Floats(), winds[0] + lane);
            hn::StoreU(mix(y0, y1, share), Floats(), winds[1] + lane);
            hn::StoreU(mix(z0, z1, share), Floats(), winds[2] + lane);
        }
    }

private:
    static HWY_INLINE V shareBetween(V low, V high, V height) {
        return held(hn::Div(hn::Sub(height, low), hn::Max(hn::Sub(high, low), splat(1e-6F))), 1.0F);
    }

    /// Finds each place's column of cells, and returns whether all are in the kept one.
    bool locate(const std::array<const float*, 3>& places) {
        bool isKept = true;
        for (std::size_t lane = 0; lane < batchSize; lane += hn::Lanes(Floats())) {
            const auto along = [&](const float* axis, std::uint32_t count, Row& shares) HWY_ATTR {
                const V place = held(hn::LoadU(Floats(), axis + lane), static_cast<float>(count - 1));
                const auto index =
                    hn::Min(hn::ConvertTo(Ints(), place), hn::Set(Ints(), std::max(static_cast<int>(count) - 2, 0)));
                hn::StoreU(hn::Sub(place, hn::ConvertTo(Floats(), index)), Floats(), &shares[lane]);
                return index;
            };
            const auto cell = hn::Add(
                hn::Mul(along(places[1], _moment.rows, _norths), hn::Set(Ints(), static_cast<int>(_moment.columns))),
                along(places[0], _moment.columns, _easts));
            hn::StoreU(cell, Ints(), &_cells[lane]);
            isKept = isKept && hn::AllTrue(Ints(), hn::Eq(cell, hn::Set(Ints(), _keptCell)));
        }
        return isKept;
    }

    /// Returns false, having written nothing, if a height is not between the kept levels.
    bool sampleInKeptCell(const float* heights, const std::array<float*, 3>& winds) const {
        const auto across = [&](std::size_t part, std::size_t lane) HWY_ATTR {
            const V east = hn::LoadU(Floats(), &_easts[lane]);
            return mix(mix(splat(_kept[0][part]), splat(_kept[1][part]), east),
                       mix(splat(_kept[2][part]), splat(_kept[3][part]), east), hn::LoadU(Floats(), &_norths[lane]));
        };
        Row shares;
        for (std::size_t lane = 0; lane < batchSize; lane += hn::Lanes(Floats())) {
            const V height = hn::LoadU(Floats(), heights + lane);
            const V low = across(3, lane);
            const V high = across(7, lane);
            if (_keptLevel > 0 && !hn::AllTrue(Floats(), hn::Ge(height, low))) return false;
            if (_keptLevel + 2 < _moment.levels && !hn::AllTrue(Floats(), hn::Lt(height, high))) return false;
            hn::StoreU(shareBetween(low, high, height), Floats(), &shares[lane]);
        }
        for (std::size_t lane = 0; lane < batchSize; lane += hn::Lanes(Floats()))
            for (std::size_t axis = 0; axis < 3; ++axis)
                hn::StoreU(mix(across(axis, lane), across(4 + axis, lane), hn::LoadU(Floats(), &shares[lane])),
                           Floats(), winds[axis] + lane);
        return true;
    }

    std::size_t offsetOf(std::size_t corner) const { return corner % 2 * _eastward + corner / 2 * _northward; }

    HWY_INLINE hn::Vec<PairFloats> readNow(std::size_t texel, std::size_t part) const {
        return mix(hn::LoadU(PairFloats(), _moment.earlier[texel].ptr() + part),
                   hn::LoadU(PairFloats(), _moment.later[texel].ptr() + part), hn::Set(PairFloats(), _moment.share));
    }

    /// That texel's level and the next, at the place of that lane.
    HWY_INLINE Pair readPair(std::size_t texel, std::size_t lane) const {
        const auto east = hn::Set(PairFloats(), _easts[lane]);
        Pair pair;
        for (std::size_t part = 0; part < pairSize; part += hn::Lanes(PairFloats()))
            hn::StoreU(mix(mix(readNow(texel, part), readNow(texel + offsetOf(1), part), east),
                           mix(readNow(texel + offsetOf(2), part), readNow(texel + offsetOf(3), part), east),
                           hn::Set(PairFloats(), _norths[lane])),
                       PairFloats(), &pair[part]);
        return pair;
    }

    /// Interpolates the two levels round each height, and keeps the last place's cell.
    void findLevels(const float* heights, std::size_t count) {
        std::array<std::int32_t, batchSize> guesses; // NOLINT(cppcoreguidelines-pro-type-member-init): filled next
        for (std::size_t lane = 0; lane < batchSize; lane += hn::Lanes(Floats())) {
            const V root = hn::Sqrt(held(hn::Sub(hn::LoadU(Floats(), heights + lane), splat(_moment.lowest)), 1e30F));
            hn::StoreU(hn::ConvertTo(Ints(), held(hn::Mul(root, splat(_moment.guessScale)), Moment::guessCount - 1.0F)),
                       Ints(), &guesses[lane]);
        }
        for (std::size_t lane = 0; lane < count; ++lane) {
            const std::size_t texel = _cells[lane] * std::size_t{_moment.levels} + _moment.guesses[guesses[lane]];
            for (std::size_t corner = 0; corner < 4; ++corner)
                prefetchLines(&_moment.earlier[texel + offsetOf(corner)], &_moment.later[texel + offsetOf(corner)]);
        }
        for (std::size_t lane = 0; lane < count; ++lane) {
            const std::size_t bottom = _cells[lane] * std::size_t{_moment.levels};
            std::size_t level = _moment.guesses[guesses[lane]];
            Pair pair = readPair(bottom + level, lane);
            while (heights[lane] < pair[3] && level > 0) pair = readPair(bottom + --level, lane);
            while (heights[lane] >= pair[7] && level + 2 < _moment.levels) pair = readPair(bottom + ++level, lane);
            std::memcpy(_lows[lane].ptr(), pair.data(), sizeof(osg::Vec4f));
            std::memcpy(_highs[lane].ptr(), &pair[4], sizeof(osg::Vec4f));
            _keptLevel = level;
        }
        _keptCell = _cells[count - 1];
        for (std::size_t corner = 0; corner < 4; ++corner)
            for (std::size_t part = 0; part < pairSize; part += hn::Lanes(PairFloats()))
                hn::StoreU(readNow(_keptCell * std::size_t{_moment.levels} + _keptLevel + offsetOf(corner), part),
                           PairFloats(), &_kept[corner][part]);
    }

    const Moment _moment;
    std::size_t _eastward, _northward; ///< In texels.
    Row _easts{}, _norths{};           ///< The shares of each place's cell.
    std::array<std::int32_t, batchSize> _cells{};
    std::array<osg::Vec4f, batchSize> _lows, _highs;
    std::int32_t _keptCell = -1;
    std::size_t _keptLevel = 0;
    std::array<Pair, 4> _kept{};
};

void sampleAll(const Moment& moment, const std::array<const float*, 3>& places, const std::array<float*, 3>& winds,
               std::size_t count) {
    Sampler sampler(moment);
    std::size_t first = 0;
    for (; first + batchSize <= count; first += batchSize)
        sampler.sampleBatch({places[0] + first, places[1] + first, places[2] + first},
                            {winds[0] + first, winds[1] + first, winds[2] + first}, batchSize);
    if (first == count) return;
    std::array<Row, 3> rest{};
    std::array<Row, 3> results{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        rest[axis].fill(places[axis][first]);
        std::copy(places[axis] + first, places[axis] + count, rest[axis].begin());
    }
    sampler.sampleBatch({rest[0].data(), rest[1].data(), rest[2].data()},
                        {results[0].data(), results[1].data(), results[2].data()}, count - first);
    for (std::size_t axis = 0; axis < 3; ++axis) std::copy_n(results[axis].begin(), count - first, winds[axis] + first);
}

} // namespace osgParticleLesson::windLanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace osgParticleLesson::windLanes {

HWY_EXPORT(sampleAll);

void sample(const Moment& moment, const std::array<const float*, 3>& places, const std::array<float*, 3>& winds,
            std::size_t count) {
    HWY_DYNAMIC_DISPATCH(sampleAll)(moment, places, winds, count);
}

} // namespace osgParticleLesson::windLanes
#endif
