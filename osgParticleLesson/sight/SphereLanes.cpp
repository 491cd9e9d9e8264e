#include "sight/SphereLanes.h"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sight/SphereLanes.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace osgParticleLesson::sphereLanes::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
constexpr std::size_t fanOut = SphereTree::fanOut;
using Floats = hn::CappedTag<float, fanOut>;
using Ints = hn::RebindToSigned<Floats>;
using V = hn::Vec<Floats>;
using Batch = std::array<osg::Vec4f, fanOut>;

HWY_INLINE V splat(float number) { return hn::Set(Floats(), number); }
HWY_INLINE V load(const SphereTree::Row& row, std::size_t lane) { return hn::LoadU(Floats(), &row[lane]); }

/// Stream compaction: writes `first + lane` for each lane set in `holds`, and returns the new end of `numbers`.
HWY_INLINE std::uint32_t* appendWhere(hn::Mask<Floats> holds, std::size_t first, std::uint32_t* numbers) {
    // Few lanes are set, and GCC copies the table of Highway's Compress() in each call.
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(Floats(), holds, bytes.data());
    for (std::uint32_t bits = bytes[0] | bytes[1] << 8U; bits != 0; bits &= bits - 1)
        *numbers++ = static_cast<std::uint32_t>(first + hwy::Num0BitsBelowLS1Bit_Nonzero32(bits));
    return numbers;
}

void findCellsOfBatch(const Grid& grid, const osg::Vec4f* spheres, std::uint16_t* cells) {
    const hn::Rebind<std::uint16_t, Floats> shorts;
    const auto bits = static_cast<int>(grid.bits);
    for (std::size_t lane = 0; lane < fanOut; lane += hn::Lanes(Floats())) {
        V x, y, z, radius; // NOLINT(readability-isolate-declaration,cppcoreguidelines-init-variables): filled next
        hn::LoadInterleaved4(Floats(), spheres[lane].ptr(), x, y, z, radius);
        const auto along = [&](V place, int axis) HWY_ATTR {
            const V cell = hn::Mul(hn::Sub(place, splat(grid.corner[axis])), splat(grid.cellsPerMetre[axis]));
            const auto last = hn::Set(Ints(), static_cast<int>(1U << grid.bits) - 1);
            return hn::ShiftLeftSame(hn::Clamp(hn::ConvertTo(Ints(), cell), hn::Zero(Ints()), last), axis * bits);
        };
        const auto cell = hn::IfThenElse(hn::RebindMask(Ints(), hn::Gt(radius, splat(0.0F))),
                                         hn::Or(hn::Or(along(x, 0), along(y, 1)), along(z, 2)),
                                         hn::Set(Ints(), static_cast<int>(grid.cellCount())));
        hn::StoreU(hn::DemoteTo(shorts, cell), shorts, cells + lane);
    }
}

void findAllCells(const Grid& grid, const osg::Vec4f* spheres, std::size_t count, std::uint16_t* cells) {
    for (; count >= fanOut; count -= fanOut, spheres += fanOut, cells += fanOut) findCellsOfBatch(grid, spheres, cells);
    Batch rest;
    std::copy_n(spheres, count, rest.begin());
    findCellsOfBatch(grid, rest.data(), cells);
}

void fillEachLeaf(const osg::Vec4f* spheres, const std::uint32_t* indices, std::size_t count, SphereTree::Leaf* leaves,
                  SphereTree::Boxes* boxes) {
    Batch batch;
    for (std::size_t leaf = 0; leaf < count; ++leaf, indices += fanOut) {
        std::size_t used = 0;
        for (; used < fanOut && indices[used] != SphereTree::unused; ++used) batch[used] = spheres[indices[used]];
        for (std::size_t place = used; place < fanOut; ++place) (batch[place] = batch[0]).w() = 0.0F;

        std::array<SphereTree::Row, 4>& rows = leaves[leaf].spheres;
        for (std::size_t lane = 0; lane < fanOut; lane += hn::Lanes(Floats())) {
            V x, y, z, radius; // NOLINT(readability-isolate-declaration,cppcoreguidelines-init-variables): filled next
            hn::LoadInterleaved4(Floats(), batch[lane].ptr(), x, y, z, radius);
            hn::StoreU(x, Floats(), &rows[0][lane]);
            hn::StoreU(y, Floats(), &rows[1][lane]);
            hn::StoreU(z, Floats(), &rows[2][lane]);
            hn::StoreU(radius, Floats(), &rows[3][lane]);
        }
        for (int axis = 0; axis < 3; ++axis) {
            V low = load(rows[axis], 0);
            V high = low;
            for (std::size_t lane = 0; lane < fanOut; lane += hn::Lanes(Floats())) {
                low = hn::Min(low, hn::Sub(load(rows[axis], lane), load(rows[3], lane)));
                high = hn::Max(high, hn::Add(load(rows[axis], lane), load(rows[3], lane)));
            }
            boxes[leaf / fanOut].low[axis][leaf % fanOut] = hn::GetLane(hn::MinOfLanes(Floats(), low));
            boxes[leaf / fanOut].high[axis][leaf % fanOut] = hn::GetLane(hn::MaxOfLanes(Floats(), high));
        }
    }
}

float findReachOfLeaf(const SphereTree::Leaf& leaf, const osg::Vec3f& center) {
    V reach = splat(0.0F);
    for (std::size_t lane = 0; lane < fanOut; lane += hn::Lanes(Floats())) {
        V squared = splat(0.0F);
        for (int axis = 0; axis < 3; ++axis) {
            const V offset = hn::Sub(load(leaf.spheres[axis], lane), splat(center[axis]));
            squared = hn::Add(squared, hn::Mul(offset, offset));
        }
        reach = hn::Max(reach, hn::Add(hn::Sqrt(squared), load(leaf.spheres[3], lane)));
    }
    return hn::GetLane(hn::MaxOfLanes(Floats(), reach));
}

std::size_t crossEachNode(const SphereTree::Segment& segment, const SphereTree::Boxes* level,
                          const std::uint32_t* nodes, std::size_t count, std::uint32_t* crossed) {
    const osg::Vec3f start = segment.start;
    osg::Vec3f inverse;
    for (int axis = 0; axis < 3; ++axis)
        inverse[axis] = 1.0F / (std::abs(segment.direction[axis]) > 1e-20F ? segment.direction[axis] : 1e-20F);
    std::uint32_t* end = crossed;
    for (std::size_t index = 0; index < count; ++index) {
        const SphereTree::Boxes& boxes = level[nodes[index]];
        for (std::size_t lane = 0; lane < fanOut; lane += hn::Lanes(Floats())) {
            V enters = splat(0.0F);
            V leaves = splat(segment.length);
            for (int axis = 0; axis < 3; ++axis) {
                const auto distanceTo = [&](const SphereTree::Row& planes) HWY_ATTR {
                    return hn::Mul(hn::Sub(load(planes, lane), splat(start[axis])), splat(inverse[axis]));
                };
                const bool rises = inverse[axis] > 0.0F;
                enters = hn::Max(enters, distanceTo(rises ? boxes.low[axis] : boxes.high[axis]));
                leaves = hn::Min(leaves, distanceTo(rises ? boxes.high[axis] : boxes.low[axis]));
            }
            end = appendWhere(hn::Le(enters, leaves), nodes[index] * fanOut + lane, end);
        }
    }
    return end - crossed;
}

std::size_t crossEachLeaf(const SphereTree::Segment& segment, const SphereTree::Leaf* leaves,
                          const std::uint32_t* nodes, std::size_t count, std::uint32_t* crossed) {
    const osg::Vec3f start = segment.start;
    const osg::Vec3f direction = segment.direction;
    std::uint32_t* end = crossed;
    for (std::size_t index = 0; index < count; ++index) {
        const std::array<SphereTree::Row, 4>& rows = leaves[nodes[index]].spheres;
        for (std::size_t lane = 0; lane < fanOut; lane += hn::Lanes(Floats())) {
            // The centre's distance from the line is |offset x direction|.
            const auto squareOfPart = [&](int one, int other) HWY_ATTR {
                const V part =
                    hn::Sub(hn::Mul(hn::Sub(load(rows[one], lane), splat(start[one])), splat(direction[other])),
                            hn::Mul(hn::Sub(load(rows[other], lane), splat(start[other])), splat(direction[one])));
                return hn::Mul(part, part);
            };
            const V miss = hn::Add(hn::Add(squareOfPart(0, 1), squareOfPart(1, 2)), squareOfPart(2, 0));
            end = appendWhere(hn::Lt(miss, hn::Mul(load(rows[3], lane), load(rows[3], lane))),
                              nodes[index] * fanOut + lane, end);
        }
    }
    return end - crossed;
}

} // namespace osgParticleLesson::sphereLanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace osgParticleLesson::sphereLanes {

HWY_EXPORT(findAllCells);
HWY_EXPORT(fillEachLeaf);
HWY_EXPORT(findReachOfLeaf);
HWY_EXPORT(crossEachNode);
HWY_EXPORT(crossEachLeaf);

void findCells(const Grid& grid, const osg::Vec4f* spheres, std::size_t count, std::uint16_t* cells) {
    HWY_DYNAMIC_DISPATCH(findAllCells)(grid, spheres, count, cells);
}

void fillLeaves(const osg::Vec4f* spheres, const std::uint32_t* indices, std::size_t count, SphereTree::Leaf* leaves,
                SphereTree::Boxes* boxes) {
    HWY_DYNAMIC_DISPATCH(fillEachLeaf)(spheres, indices, count, leaves, boxes);
}

float findReach(const SphereTree::Leaf& leaf, const osg::Vec3f& center) {
    return HWY_DYNAMIC_DISPATCH(findReachOfLeaf)(leaf, center);
}

std::size_t crossBoxes(const SphereTree::Segment& segment, const SphereTree::Boxes* level, const std::uint32_t* nodes,
                       std::size_t count, std::uint32_t* crossed) {
    return HWY_DYNAMIC_DISPATCH(crossEachNode)(segment, level, nodes, count, crossed);
}

std::size_t crossLeaves(const SphereTree::Segment& segment, const SphereTree::Leaf* leaves, const std::uint32_t* nodes,
                        std::size_t count, std::uint32_t* crossed) {
    return HWY_DYNAMIC_DISPATCH(crossEachLeaf)(segment, leaves, nodes, count, crossed);
}

} // namespace osgParticleLesson::sphereLanes
#endif
