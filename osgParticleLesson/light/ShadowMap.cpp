#include "light/ShadowMap.h"

#include "base/GrowTo.h"
#include "base/Parallel.h"
#include "kernel/Kernel.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <tuple>
#include <utility>

namespace osgParticleLesson {
namespace {

using brick::Splat;

/// A puff's radius is from this many cells of its level up to twice as many.
constexpr float leastRadius = 1.4F;

/// The last share of a level's range of radii, over which a puff passes to the next.
constexpr float levelBlend = 0.2F;

/// Level 0 has cells of two to this power.
constexpr int finestExponent = -16;

float cellsPerMetre(std::uint32_t level) {
    return floatOf(static_cast<std::uint32_t>(127 - finestExponent - static_cast<int>(level)) << 23U);
}

/// The number must be within the range of an integer.
int floorOf(float number) {
    const auto truncated = static_cast<int>(number);
    return truncated - (number < static_cast<float>(truncated) ? 1 : 0);
}

int brickOf(int cell) { return (cell >= 0 ? cell : cell - brick::cells + 1) / brick::cells; }

/// The first node that a splat reaches on each axis.
std::array<int, 3> firstNodeOf(const osg::Vec3f& place) {
    return {floorOf(place.x() + 0.5F) - Splat::width / 2, floorOf(place.y() + 0.5F) - Splat::width / 2,
            floorOf(place.z() + 0.5F) - 1};
}

} // namespace

ShadowMap::Axes ShadowMap::axesFor(const osg::Vec3d& towardsSun) {
    constexpr double steps = 500.0;
    osg::Vec3d sun;
    for (int axis = 0; axis < 3; ++axis) sun[axis] = std::round(towardsSun[axis] * steps);
    if (!(sun.normalize() > 0.0)) sun = osg::Z_AXIS;
    osg::Vec3d across = sun ^ osg::Vec3d(std::abs(sun.z()) < 0.999 ? osg::Z_AXIS : osg::Y_AXIS);
    across.normalize();
    return {across, across ^ sun, -sun};
}

std::uint32_t ShadowMap::Shard::brickAt(std::uint32_t level, const std::array<std::int32_t, 3>& place) {
    const auto find = [&](std::uint32_t wanted, const std::array<std::int32_t, 3>& at) -> std::uint32_t& {
        for (std::size_t slot = hashOf(at[0], at[1], wanted + levelCount * static_cast<std::uint32_t>(at[2]));;
             ++slot) {
            std::uint32_t& entry = table[slot & (table.size() - 1)];
            if (entry == 0) return entry;
            const Brick& brick = bricks[entry - 1];
            if (brick.level == wanted && brick.place[0] == at[0] && brick.place[1] == at[1] && brick.place[2] == at[2])
                return entry;
        }
    };
    if (2 * bricks.size() >= table.size()) {
        table.assign(std::max<std::size_t>(4 * table.size(), 256), 0);
        for (std::uint32_t index = 0; index < bricks.size(); ++index)
            find(bricks[index].level, bricks[index].place) = index + 1;
    }
    std::uint32_t& entry = find(level, place);
    if (entry == 0) {
        bricks.push_back({level, place, {}, 0, 0});
        entry = static_cast<std::uint32_t>(bricks.size());
    }
    return entry - 1;
}

/// Notes the splat in those of the bricks that it reaches that belong to the shard with that number.
void ShadowMap::Shard::add(const Splat& splat, std::uint32_t level, std::size_t number, std::size_t shards) {
    const std::array<int, 3>& node = splat.first;
    const std::size_t before = touches.size();

    // A brick shares its outer nodes with its neighbours.
    for (int y = brickOf(node[1] - 1); y * brick::cells < node[1] + Splat::width; ++y)
        for (int x = brickOf(node[0] - 1); x * brick::cells < node[0] + Splat::width; ++x) {
            if ((hashOf(x, y, level) >> 12U) * shards >> 8U != number) continue;
            for (int z = brickOf(node[2] - 1); z * brick::cells + 1 < node[2] + Splat::slices; ++z) {
                const std::uint32_t index = brickAt(level, {x, y, z});
                Brick& brick = bricks[index];
                const auto widen = [](std::uint8_t& first, std::uint8_t& last, int from, int to) {
                    first = static_cast<std::uint8_t>(std::min<int>(first, std::max(from, 0)));
                    last = static_cast<std::uint8_t>(std::max<int>(last, std::min(to, brick::cells)));
                };
                const int row = node[1] - y * brick::cells;
                const int slice = node[2] - z * brick::cells;
                widen(brick.crop.firstRow, brick.crop.lastRow, row, row + Splat::width - 1);
                widen(brick.crop.firstSlice, brick.crop.lastSlice, slice - 1, slice + Splat::slices - 1);
                ++brick.count;
                touches.emplace_back(index, static_cast<std::uint32_t>(splats.size()));
            }
        }
    if (touches.size() > before) splats.push_back(splat);
}

void ShadowMap::Shard::writeStack(Span<const Brick> stack) {
    const std::size_t first = texelCount;
    stacks.push_back({static_cast<std::uint32_t>(stack[0].place[0]), static_cast<std::uint32_t>(stack[0].place[1]),
                      static_cast<std::uint32_t>(stack.size()) << 8U | stack[0].level,
                      static_cast<std::uint32_t>(first)});
    std::size_t next = first + stack.size();
    std::size_t end = next + brick::nodes * (stack.size() - 1);
    for (const Brick& each : stack) end += each.crop.texels();
    growTo(texels, texelCount = end);
    brick::Shade shade;
    for (std::size_t index = 0; index < stack.size(); ++index) {
        const Brick& each = stack[index];
        const std::size_t own = first + index;
        const std::size_t shadeTexel = index > 0 ? std::exchange(next, next + brick::nodes) : own;
        if (index > 0) std::copy(shade.texels.begin(), shade.texels.end(), &texels[shadeTexel]);
        texels[own] = {static_cast<std::uint32_t>(each.place[2]), 0, static_cast<std::uint32_t>(next - own),
                       static_cast<std::uint32_t>(shadeTexel - own)};
        std::memcpy(&texels[own][1], &each.crop, sizeof each.crop);
        brick::fill(splats.data(), {&order[each.first], each.count},
                    {each.place[0] * brick::cells, each.place[1] * brick::cells, each.place[2] * brick::cells},
                    each.crop, &texels[next], shade);
        next += each.crop.texels();
    }
}

void ShadowMap::Shard::write() {
    std::uint32_t next = 0;
    for (Brick& brick : bricks) brick.first = std::exchange(next, next + std::exchange(brick.count, 0));
    order.resize(touches.size());
    for (const auto& [brick, splat] : touches) order[bricks[brick].first + bricks[brick].count++] = splat;

    const auto stackOf = [](const Brick& brick) { return std::tuple(brick.level, brick.place[0], brick.place[1]); };
    std::sort(bricks.begin(), bricks.end(), [&](const Brick& one, const Brick& other) {
        return std::pair(stackOf(one), one.place[2]) < std::pair(stackOf(other), other.place[2]);
    });
    for (std::size_t first = 0, end = 0; first < bricks.size(); first = end) {
        while (end < bricks.size() && stackOf(bricks[end]) == stackOf(bricks[first])) ++end;
        writeStack(Span<const Brick>(bricks).slice(first, end));
    }
}

/// Puts the shards' stacks into one hash table, and their texels after that.
void ShadowMap::join() {
    std::array<std::uint32_t, levelCount> texelOfLevel{};
    std::size_t stackCount = 0;
    std::size_t texelCount = 0;
    for (const Shard& shard : _shards) {
        for (const Texel& stack : shard.stacks) texelOfLevel.at(stack[2] & 255U) = 1;
        stackCount += shard.stacks.size();
        texelCount += shard.texelCount;
    }
    _texels.assign(1, {});
    for (std::uint32_t level = 0; level < levelCount; ++level) {
        if (texelOfLevel.at(level) == 0) continue;
        texelOfLevel.at(level) = static_cast<std::uint32_t>(_texels.size());
        const osg::Vec3f& origin = _origins.at(level);
        _texels.push_back({bitsOf(cellsPerMetre(level)), bitsOf(origin.x()), bitsOf(origin.y()), bitsOf(origin.z())});
    }
    std::uint32_t slots = 1;
    while (slots < 3 * stackCount) slots *= 2;
    const auto table = static_cast<std::uint32_t>(_texels.size());
    _texels[0] = {table - 1, slots - 1, table, 0};
    if (const std::size_t all = table + slots + texelCount; all > _texels.capacity()) _texels.reserve(all + all / 2);
    _texels.resize(table + slots);
    for (const Shard& shard : _shards) {
        for (const Texel& stack : shard.stacks) {
            const std::uint32_t level = texelOfLevel.at(stack[2] & 255U);
            std::uint32_t slot =
                hashOf(static_cast<std::int32_t>(stack[0]), static_cast<std::int32_t>(stack[1]), level);
            while (_texels[table + (slot & (slots - 1))][2] != 0) ++slot;
            _texels[table + (slot & (slots - 1))] = {stack[0], stack[1], (stack[2] & ~255U) | level,
                                                     stack[3] + static_cast<std::uint32_t>(_texels.size())};
        }
        _texels.insert(_texels.end(), shard.texels.begin(),
                       shard.texels.begin() + static_cast<std::ptrdiff_t>(shard.texelCount));
    }
}

void ShadowMap::copyTo(Texel* target, const osg::Vec3d& shift, bool isFollowed) const {
    const std::uint32_t table = _texels[0][2];
    target[0] = {_texels[0][0], _texels[0][1], table, isFollowed ? static_cast<std::uint32_t>(_texels.size()) : 0};
    for (std::uint32_t index = 1; index < table; ++index) {
        Texel level = _texels[index];
        for (int axis = 0; axis < 3; ++axis)
            level.at(axis + 1) =
                bitsOf(static_cast<float>(floatOf(level.at(axis + 1)) + shift[axis] * floatOf(level[0])));
        target[index] = level;
    }
    std::copy(_texels.begin() + table, _texels.end(), target + table);
}

void ShadowMap::build(Span<const Puff> puffs, const osg::Vec3d& origin) {
    for (std::uint32_t level = 0; level < levelCount; ++level)
        for (int axis = 0; axis < 3; ++axis) {
            const double cells = origin[axis] * cellsPerMetre(level);
            _origins.at(level)[axis] = static_cast<float>(cells - brick::cells * std::floor(cells / brick::cells));
        }

    // Each shard reads all the puffs, so more than a few would gain little.
    constexpr std::size_t puffsForEachShard = 1500;
    constexpr std::size_t mostShards = 8;
    const std::size_t shards =
        std::clamp<std::size_t>(puffs.size() / puffsForEachShard, 1, std::min(parallel::threadCount(), mostShards));
    _shards.resize(std::max(_shards.size(), shards));
    for (Shard& shard : _shards) {
        shard.splats.clear();
        shard.bricks.clear();
        shard.touches.clear();
        shard.stacks.clear();
        shard.texelCount = 0;
        std::fill(shard.table.begin(), shard.table.end(), 0);
    }
    const auto buildShard = [&](std::size_t number) {
        Shard& shard = _shards[number];
        const auto add = [&](const Puff& puff, std::uint32_t level, float share) {
            const float cells = cellsPerMetre(level);
            const osg::Vec3f place = puff.place * cells + _origins[level];
            constexpr float farthestCell = 4e6F;
            constexpr float deepest = 1e6F;
            if (place.length2() < farthestCell * farthestCell)
                shard.add({place, puff.radius * cells, std::min(share * puff.crossSection * cells * cells, deepest),
                           firstNodeOf(place)},
                          level, number, shards);
        };
        for (const Puff& puff : puffs) {
            // The exponent of a float is its level, and the mantissa tells how far it is towards the next.
            const std::uint32_t bits = bitsOf(puff.radius * (1.0F / leastRadius));
            const std::uint32_t level = (bits >> 23U) - static_cast<std::uint32_t>(127 + finestExponent);
            if (level >= levelCount - 1 || !(puff.crossSection > 0.0F)) continue;
            const float upper =
                (static_cast<float>(bits & 0x7FFFFFU) * 0x1p-23F - (1.0F - levelBlend)) * (1.0F / levelBlend);
            add(puff, level, std::min(1.0F - upper, 1.0F));
            if (upper > 0.0F) add(puff, level + 1, upper);
        }
        shard.write();
    };
    parallel::forRanges(shards, 1, [&](std::size_t begin, std::size_t end) {
        for (std::size_t number = begin; number < end; ++number) buildShard(number);
    });
    join();
}

} // namespace osgParticleLesson
