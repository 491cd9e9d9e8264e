#include "sight/SphereTree.h"

#include "base/Parallel.h"
#include "sight/SphereLanes.h"

#include <osg/BoundingBox>

#include <algorithm>
#include <limits>
#include <utility>

namespace osgParticleLesson {
namespace {

constexpr unsigned int mostBitsPerAxis = 5;

/// The cell at that place on a Hilbert curve through a cube, as x, y and z with `bits` bits each. Neighbours on this
/// curve always touch, so any run of them has a tight box. This is Skilling's method.
std::uint16_t cellOnCurve(unsigned int place, unsigned int bits) {
    std::array<unsigned int, 3> cell{};
    const unsigned int gray = place ^ place >> 1U;
    for (unsigned int bit = 0; bit < 3 * bits; ++bit) cell.at(2 - bit % 3) |= (gray >> bit & 1U) << bit / 3;
    for (unsigned int bit = 2; bit < 1U << bits; bit *= 2)
        for (int axis = 2; axis >= 0; --axis) {
            const bool mirrors = (cell.at(axis) & bit) != 0;
            const unsigned int flipped = (bit - 1) & (mirrors ? ~0U : cell[0] ^ cell.at(axis));
            cell[0] ^= flipped;
            if (!mirrors) cell.at(axis) ^= flipped;
        }
    return static_cast<std::uint16_t>(cell[0] | cell[1] << bits | cell[2] << 2 * bits);
}

const std::vector<std::uint16_t>& hilbertCurve(unsigned int bits) {
    static const auto curves = [] {
        std::array<std::vector<std::uint16_t>, mostBitsPerAxis + 1> all;
        for (unsigned int each = 0; each < all.size(); ++each)
            for (unsigned int place = 0; place < 1U << 3 * each; ++place) all[each].push_back(cellOnCurve(place, each));
        return all;
    }();
    return curves.at(bits);
}

/// A grid fitted to a sample of the spheres. Spheres outside it are clamped to its outermost cells.
sphereLanes::Grid gridOver(const std::vector<osg::Vec4f>& spheres) {
    constexpr std::size_t samples = 512;
    osg::BoundingBoxf box;
    for (std::size_t index = 0; index < spheres.size(); index += spheres.size() / samples + 1)
        box.expandBy(spheres[index].x(), spheres[index].y(), spheres[index].z());
    sphereLanes::Grid grid{box._min, {}, 0};
    while (grid.bits < mostBitsPerAxis && spheres.size() >> 3 * grid.bits > 4) ++grid.bits;
    for (int axis = 0; axis < 3; ++axis)
        grid.cellsPerMetre[axis] =
            static_cast<float>(1U << grid.bits) / std::max(box._max[axis] - box._min[axis], 1e-6F);
    return grid;
}

/// Makes room for that many boxes. The unused lanes of the last node get empty boxes.
void resizeLevel(std::vector<SphereTree::Boxes>& level, std::size_t boxes) {
    level.resize((boxes + SphereTree::fanOut - 1) / SphereTree::fanOut);
    for (int axis = 0; axis < 3; ++axis) {
        level.back().low[axis].fill(std::numeric_limits<float>::max());
        level.back().high[axis].fill(std::numeric_limits<float>::lowest());
    }
}

osg::BoundingBoxf unionOf(const SphereTree::Boxes& boxes) {
    osg::BoundingBoxf box;
    for (int axis = 0; axis < 3; ++axis) {
        box._min[axis] = *std::min_element(boxes.low[axis].begin(), boxes.low[axis].end());
        box._max[axis] = *std::max_element(boxes.high[axis].begin(), boxes.high[axis].end());
    }
    return box;
}

} // namespace

/// Fills `_order` by a counting sort along the Hilbert curve. Returns how many spheres have a radius; they come first.
std::size_t SphereTree::sortAlongCurve(const std::vector<osg::Vec4f>& spheres) {
    const sphereLanes::Grid grid = gridOver(spheres);
    _cells.resize(spheres.size() + fanOut);
    sphereLanes::findCells(grid, spheres.data(), spheres.size(), _cells.data());

    thread_local std::vector<std::uint32_t> table;
    table.assign(grid.cellCount() + 1, 0);
    std::uint32_t* const places = table.data();
    for (std::size_t index = 0; index < spheres.size(); ++index) ++places[_cells[index]];
    std::uint32_t count = 0;
    for (const std::uint16_t cell : hilbertCurve(grid.bits)) count += std::exchange(places[cell], count);
    table.back() = count;

    _order.resize(spheres.size());
    for (std::uint32_t index = 0; index < spheres.size(); ++index) _order[places[_cells[index]]++] = index;
    return count;
}

void SphereTree::build(const std::vector<osg::Vec4f>& spheres) {
    const std::size_t count = sortAlongCurve(spheres);
    _leaves.resize((count + fanOut - 1) / fanOut);
    _bound.set({}, 0.0);
    if (count == 0) return _levels.clear();

    constexpr std::size_t nodesPerTask = 32;
    _levels.resize(1);
    resizeLevel(_levels[0], _leaves.size());
    parallel::forRanges(_levels[0].size(), nodesPerTask, [&](std::size_t begin, std::size_t end) {
        const std::size_t first = begin * fanOut * fanOut;
        sphereLanes::fillLeaves(spheres.data(), &_order[first], std::min(end * fanOut * fanOut, count) - first,
                                &_leaves[begin * fanOut], &_levels[0][begin]);
    });
    while (_levels.back().size() > 1) {
        std::vector<Boxes> parents;
        resizeLevel(parents, _levels.back().size());
        for (std::size_t child = 0; child < _levels.back().size(); ++child) {
            const osg::BoundingBoxf box = unionOf(_levels.back()[child]);
            for (int axis = 0; axis < 3; ++axis) {
                parents[child / fanOut].low[axis][child % fanOut] = box._min[axis];
                parents[child / fanOut].high[axis][child % fanOut] = box._max[axis];
            }
        }
        _levels.push_back(std::move(parents));
    }
    const osg::BoundingBoxf all = unionOf(_levels.back()[0]);
    const osg::BoundingBoxd exact(all._min, all._max);
    _bound.set(exact.center(), exact.radius());
}

void SphereTree::forEachOn(const Segment& segment, const Visit& visit) const {
    // The traversal is breadth first, so that the cache misses of one level overlap.
    thread_local std::vector<std::uint32_t> crossed;
    thread_local std::vector<std::uint32_t> children;
    const auto makeRoom = [](std::size_t parents) {
        if (children.size() < parents * fanOut) children.resize(parents * fanOut);
    };
    if (crossed.empty()) crossed.resize(1);
    crossed[0] = 0;
    std::size_t count = _levels.empty() ? 0 : 1;
    for (auto level = _levels.rbegin(); level != _levels.rend() && count > 0; ++level) {
        makeRoom(count);
        count = sphereLanes::crossBoxes(segment, level->data(), crossed.data(), count, children.data());
        crossed.swap(children);
    }

    // Leaves are visited in batches for an early exit: a dense cloud is opaque long before its last leaf.
    constexpr std::size_t leavesPerVisit = 32;
    makeRoom(leavesPerVisit);
    for (std::size_t first = 0; first < count; first += leavesPerVisit) {
        const std::size_t met = sphereLanes::crossLeaves(segment, _leaves.data(), &crossed[first],
                                                         std::min(leavesPerVisit, count - first), children.data());
        for (std::size_t index = 0; index < met; ++index) children[index] = _order[children[index]];
        if (met > 0 && !visit(children.data(), met)) return;
    }
}

} // namespace osgParticleLesson
