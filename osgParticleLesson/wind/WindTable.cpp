#include "wind/WindTable.h"

#include "base/Text.h"
#include "kernel/Kernel.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace osgParticleLesson {
namespace {

constexpr std::size_t mostWindLevels = 4096;

/// No wind or height is this large, but the fill values of files are.
constexpr float mostWindSpeed = 1e5F;
constexpr float mostWindHeight = 1e8F;

std::size_t slicesOf(const WindGrid& grid) { return std::max<std::size_t>(grid.times.size(), 1); }

std::size_t levelsOf(const WindGrid& grid) {
    return grid.velocities.size() / slicesOf(grid) / grid.x.count / grid.y.count;
}

/// Whether one more step would lead back to the first longitude.
bool goesRound(const WindGrid& grid) {
    return grid.isGeographic && grid.x.count > 1 &&
           std::abs(grid.x.count * std::abs(grid.x.step) - 360.0) < 0.05 * std::abs(grid.x.step);
}

/// A velocity and its height. It has a NaN if it is missing.
osg::Vec4f pointOf(const WindGrid& grid, std::size_t index, std::size_t level) {
    return {grid.velocities[index], grid.heights[grid.heights.size() == grid.velocities.size() ? index : level]};
}

std::string findAxisError(const WindGrid::Axis& axis, const std::string& name) {
    if (axis.count == 0) return "its " + name + " axis has no points";
    if (!(std::abs(axis.first) < 1e12 && std::abs(axis.step) < 1e12 && std::abs(axis.step) > 1e-12))
        return "its " + name + " axis needs a finite start, and a finite step other than 0";
    return {};
}

std::string findShapeError(const WindGrid& grid) {
    for (const std::string& why : {findAxisError(grid.x, "X"), findAxisError(grid.y, "Y")})
        if (!why.empty()) return why;
    if (grid.isGeographic &&
        std::max(std::abs(grid.y.first), std::abs(grid.y.first + grid.y.step * (grid.y.count - 1))) > 90.001)
        return "its latitudes, which are on its Y axis, go beyond the poles";
    const std::string given = std::to_string(grid.velocities.size());
    if (grid.velocities.size() > WindField::mostPoints)
        return "it has " + given + " velocities, and the most is " + std::to_string(WindField::mostPoints);
    const std::size_t levels = levelsOf(grid);
    if (levels == 0 || levels * slicesOf(grid) * grid.x.count * grid.y.count != grid.velocities.size())
        return "it has " + given + " velocities, which are no whole number of levels of " +
               std::to_string(grid.x.count) + " by " + std::to_string(grid.y.count) + " points at " +
               std::to_string(slicesOf(grid)) + " times";
    if (levels > mostWindLevels)
        return "it has " + std::to_string(levels) + " levels, and the most is " + std::to_string(mostWindLevels);
    if (grid.heights.size() != levels && grid.heights.size() != grid.velocities.size())
        return "it has " + std::to_string(grid.heights.size()) + " heights, and needs one for each of its " +
               std::to_string(levels) + " levels, or for each velocity";
    for (std::size_t index = 0; index < grid.times.size(); ++index)
        if (!std::isfinite(grid.times[index]) || (index > 0 && grid.times[index] <= grid.times[index - 1]))
            return "its times must be finite, and in rising order";
    return {};
}

/// For each point of a grid, the nearest that is given, by a breadth-first search. With none, it is the point itself.
template <typename IsGiven>
std::vector<std::uint32_t> findNearest(std::uint32_t columns, std::uint32_t rows, const IsGiven& isGiven) {
    std::vector<std::uint32_t> nearest(std::size_t{columns} * rows);
    std::vector<bool> isReached(nearest.size());
    std::vector<std::uint32_t> reached;
    for (std::uint32_t index = 0; index < nearest.size(); ++index) {
        nearest[index] = index;
        isReached[index] = isGiven(index);
        if (isReached[index]) reached.push_back(index);
    }
    for (std::size_t next = 0; next < reached.size() && reached.size() < nearest.size(); ++next) {
        const std::uint32_t from = reached[next];
        const std::uint32_t column = from % columns;
        for (const std::uint32_t to :
             {column > 0 ? from - 1 : from, column + 1 < columns ? from + 1 : from, from - columns, from + columns}) {
            if (to >= nearest.size() || isReached[to]) continue;
            nearest[to] = nearest[from];
            isReached[to] = true;
            reached.push_back(to);
        }
    }
    return nearest;
}

} // namespace

std::string WindTable::findError(const WindGrid& grid) {
    if (std::string why = findShapeError(grid); !why.empty()) return why;
    const std::size_t columns = std::size_t{grid.x.count} * grid.y.count;
    const std::size_t levels = levelsOf(grid);
    for (std::size_t slice = 0, index = 0; slice < slicesOf(grid); ++slice) {
        bool hasAny = false;
        for (std::size_t level = 0; level < levels; ++level)
            for (const std::size_t end = index + columns; index < end; ++index) {
                const osg::Vec4f point = pointOf(grid, index, level);
                if (grid.velocities[index].length2() > mostWindSpeed * mostWindSpeed)
                    return "velocity " + std::to_string(index) + " is over " + formatNumber(mostWindSpeed) + " m/s";
                if (std::abs(point.w()) > mostWindHeight)
                    return "it has a height of " + formatNumber(point.w()) + " m, which is out of range";
                hasAny = hasAny || point.valid();
            }
        if (!hasAny)
            return "all its values are missing" + (slicesOf(grid) > 1 ? " at time " + std::to_string(slice) : "");
    }
    return {};
}

WindTable::WindTable(const WindGrid& grid)
    : isGeographic(grid.isGeographic), x(grid.x), y(grid.y), times(grid.times),
      _columns(x.count + (goesRound(grid) ? 1 : 0)), _rows(y.count),
      _givenLevels(static_cast<std::uint32_t>(levelsOf(grid))), _levels(std::max(_givenLevels, 2U)),
      _slices(static_cast<std::uint32_t>(slicesOf(grid))),
      _texels(1 + std::size_t{_columns} * _rows * _levels * _slices) {
    if (_columns > x.count) x.step = std::copysign(360.0 / x.count, x.step);
    _texels[0] = osg::Vec4d(_columns, _rows, _levels, _slices);
    for (std::size_t slice = 0; slice < _slices; ++slice) readSlice(grid, slice);
    planGuesses();

    const auto mix = [this](float number) { digest = (digest ^ bitsOf(number)) * 0x100000001B3U + (digest >> 47U); };
    for (const double number : {x.first, x.step, y.first, y.step, isGeographic ? 1.0 : 0.0})
        mix(static_cast<float>(number));
    for (const double time : times) mix(static_cast<float>(time));
    for (const osg::Vec4f& texel : _texels) std::for_each(texel.ptr(), texel.ptr() + 4, mix);
    for (std::size_t index = 1; index < _texels.size(); ++index)
        fastest = std::max(fastest, osg::Vec3f(_texels[index].x(), _texels[index].y(), _texels[index].z()).length2());
    fastest = std::sqrt(fastest);
}

/// Levels that a column lacks are mostly below the ground, so its lowest is repeated in their place. But a hole above
/// its highest point takes the nearest value of the hole's own level.
void WindTable::readSlice(const WindGrid& grid, std::size_t slice) {
    const std::size_t levels = levelsOf(grid);
    const std::size_t columns = std::size_t{x.count} * y.count;
    const auto isLower = [](const osg::Vec4f& one, const osg::Vec4f& other) { return one.w() < other.w(); };
    const auto pointAt = [&](std::size_t level, std::size_t index) {
        return pointOf(grid, (slice * levels + level) * columns + index, level);
    };
    std::vector<std::vector<std::uint32_t>> nearest(levels); // Each is found when it is first needed.
    const auto pointNear = [&](std::size_t level, std::size_t index) {
        if (nearest[level].empty())
            nearest[level] =
                findNearest(x.count, y.count, [&](std::size_t each) { return pointAt(level, each).valid(); });
        return pointAt(level, nearest[level][index]);
    };
    std::vector<bool> isFilled(std::size_t{_columns} * _rows);
    for (std::size_t index = 0; index < columns; ++index) {
        const std::size_t own = index / x.count * _columns + index % x.count;
        osg::Vec4f* const column = columnAt(slice, own);
        osg::Vec4f* const end = column + _levels;
        osg::Vec4f* lowest = end;
        float highest = -std::numeric_limits<float>::infinity();
        for (std::size_t level = levels; level-- > 0;)
            if (const osg::Vec4f point = pointAt(level, index); point.valid()) {
                *--lowest = point;
                highest = std::max(highest, point.w());
            }
        _isMissing.push_back(lowest == end);
        if (lowest == end) continue;
        for (std::size_t level = 0; level < levels && lowest != column; ++level)
            if (!pointAt(level, index).valid())
                if (const osg::Vec4f point = pointNear(level, index); point.valid() && point.w() > highest)
                    *--lowest = point;
        if (!std::is_sorted(lowest, end, isLower)) std::stable_sort(lowest, end, isLower);
        std::fill(column, lowest, *lowest);
        isFilled[own] = true;
    }
    const std::vector<std::uint32_t> sources =
        findNearest(_columns, _rows, [&](std::size_t each) { return isFilled[each]; });
    for (std::size_t index = 0; index < sources.size(); ++index)
        if (sources[index] != index) std::copy_n(columnAt(slice, sources[index]), _levels, columnAt(slice, index));
    for (std::size_t row = 0; _columns > x.count && row < _rows; ++row)
        std::copy_n(columnAt(slice, row * _columns), _levels, columnAt(slice, row * _columns + x.count));
}

void WindTable::planGuesses() {
    const std::size_t columns = std::size_t{_columns} * _rows;
    constexpr std::size_t mostSamples = 255;
    std::vector<float> medians;
    std::vector<float> heights;
    for (std::size_t level = 0; level < _levels; ++level) {
        heights.clear();
        for (std::size_t index = 0; index < columns; index += columns / mostSamples + 1)
            heights.push_back(columnAt(0, index)[level].w());
        std::sort(heights.begin(), heights.end());
        medians.push_back(heights[heights.size() / 2]);
    }
    _lowest = medians.front();
    _guessScale = static_cast<float>(guessCount - 1) / std::sqrt(std::max(medians.back() - _lowest, 1e-3F));
    for (std::size_t index = 0; index < guessCount; ++index) {
        const float height = _lowest + osg::square((static_cast<float>(index) + 0.5F) / _guessScale);
        _guesses.at(index) = static_cast<std::uint16_t>(
            std::upper_bound(medians.begin() + 1, medians.end() - 1, height) - (medians.begin() + 1));
    }
}

WindGrid WindTable::toGrid() const {
    WindGrid grid{isGeographic, x, y, {}, times, {}};
    const std::size_t columns = std::size_t{x.count} * y.count;
    for (std::size_t slice = 0; slice < _slices; ++slice)
        for (std::size_t level = 0; level < _givenLevels; ++level)
            for (std::size_t index = 0; index < columns; ++index) {
                const osg::Vec4f& point =
                    _texels[1 + ((slice * _rows + index / x.count) * _columns + index % x.count) * _levels + level];
                grid.heights.push_back(point.w());
                grid.velocities.emplace_back(_isMissing[slice * columns + index] ? std::nanf("") : point.x(), point.y(),
                                             point.z());
            }
    return grid;
}

float WindTable::sliceAt(double time) const {
    if (times.size() < 2) return 0.0F;
    const auto later = std::upper_bound(times.begin() + 1, times.end() - 1, time);
    const double share = std::clamp((time - later[-1]) / (*later - later[-1]), 0.0, 1.0);
    return static_cast<float>(static_cast<double>(later - 1 - times.begin()) + share);
}

/// A global grid often stops up to a row short of the poles.
bool WindTable::covers(const osg::Vec2d& cell) const {
    if (isProfile()) return true;
    const double slack = _columns > x.count ? 1.0 : 0.5;
    if (!(cell.x() >= -0.5 && cell.x() <= _columns - 0.5 && cell.y() >= -slack && cell.y() <= _rows - 1 + slack))
        return false;
    const auto nearest = [](double place, std::uint32_t count) {
        return static_cast<std::size_t>(std::clamp(std::round(place), 0.0, count - 1.0));
    };
    return !_isMissing[nearest(cell.y(), _rows) * x.count + nearest(cell.x(), _columns) % x.count];
}

void WindTable::sample(const std::array<const float*, 3>& places, float slice, const std::array<float*, 3>& winds,
                       std::size_t count) const {
    const float held = slice > 0.0F ? std::min(slice, static_cast<float>(_slices - 1)) : 0.0F;
    const auto earlier = static_cast<std::uint32_t>(held);
    const auto texelsOf = [&](std::size_t index) { return &_texels[1 + index * _rows * _columns * _levels]; };
    windLanes::sample({texelsOf(earlier), texelsOf(std::min(earlier + 1, _slices - 1)),
                       held - static_cast<float>(earlier), _columns, _rows, _levels, _guesses.data(), _lowest,
                       _guessScale},
                      places, winds, count);
}

osg::Vec3f WindTable::sample(const osg::Vec2f& cell, float height, float slice) const {
    osg::Vec3f wind;
    sample({cell.ptr(), cell.ptr() + 1, &height}, slice, {&wind.x(), &wind.y(), &wind.z()}, 1);
    return wind;
}

} // namespace osgParticleLesson
