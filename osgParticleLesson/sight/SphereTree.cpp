#include "sight/SphereTree.h"

#include "base/GrowTo.h"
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

struct NumberedSphere {
    osg::Vec4f sphere;
    std::uint32_t index;
};

/// Splits along the widest of four axes. The fourth is the radius, which keeps large spheres from small ones' boxes.
void splitAtMedians(NumberedSphere* first, std::size_t count) {
    if (count <= SphereTree::fanOut) return;
    osg::Vec4f low = first->sphere;
    osg::Vec4f high = low;
    constexpr std::size_t samples = 64;
    for (std::size_t index = 0; index < count; index += count / samples + 1)
        for (int axis = 0; axis < 4; ++axis) {
            low[axis] = std::min(low[axis], first[index].sphere[axis]);
            high[axis] = std::max(high[axis], first[index].sphere[axis]);
        }
    const osg::Vec4f extent = high - low;
    const auto widest = static_cast<unsigned int>(std::max_element(extent.ptr(), extent.ptr() + 4) - extent.ptr());

    // The split lies between two subtrees.
    std::size_t subtree = SphereTree::fanOut;
    while (subtree * SphereTree::fanOut < count) subtree *= SphereTree::fanOut;
    const std::size_t middle = (count + subtree - 1) / subtree / 2 * subtree;
    std::nth_element(first, first + middle, first + count, [&](const NumberedSphere& one, const NumberedSphere& other) {
        return one.sphere[widest] < other.sphere[widest];
    });
    constexpr std::size_t fewestInParallel = 2048;
    parallel::forRanges(2, count < fewestInParallel ? 2 : 1, [&](std::size_t begin, std::size_t end) {
        if (begin == 0) splitAtMedians(first, middle);
        if (end == 2) splitAtMedians(first + middle, count - middle);
    });
}

} // namespace

/// A counting sort by the cells.
void SphereTree::sortAlongCurve(const std::vector<osg::Vec4f>& spheres) {
    const sphereLanes::Grid grid = gridOver(spheres);
    thread_local std::vector<std::uint16_t> cellStore;
    growTo(cellStore, spheres.size() + fanOut);
    std::uint16_t* const cells = cellStore.data();
    sphereLanes::findCells(grid, spheres.data(), spheres.size(), cells);

    thread_local std::vector<std::uint32_t> table;
    table.assign(grid.cellCount() + 1, 0);
    std::uint32_t* const places = table.data();
    for (std::size_t index = 0; index < spheres.size(); ++index) ++places[cells[index]];
    std::uint32_t count = 0;
    for (const std::uint16_t cell : hilbertCurve(grid.bits)) count += std::exchange(places[cell], count);
    table.back() = count;

    thread_local std::vector<std::uint32_t> sortedStore;
    growTo(sortedStore, spheres.size());
    std::uint32_t* const sorted = sortedStore.data();
    for (std::uint32_t index = 0; index < spheres.size(); ++index) sorted[places[cells[index]]++] = index;
    breakAtGaps(spheres, {sorted, count});
}

/// Ends a leaf early where the next sphere is far off, as between two spawns. Its box would be huge and nearly empty.
void SphereTree::breakAtGaps(const std::vector<osg::Vec4f>& spheres, Span<const std::uint32_t> sorted) {
    const auto squaredGapBefore = [&](std::size_t place) {
        const osg::Vec4f step = spheres[sorted[place]] - spheres[sorted[place - 1]];
        return osg::Vec3f(step.x(), step.y(), step.z()).length2();
    };
    _order.clear();
    if (sorted.size() < 2) return _order.assign(sorted.begin(), sorted.end());
    std::array<float, 15> samples{};
    for (std::size_t index = 0; index < samples.size(); ++index) {
        const std::size_t place = 1 + (sorted.size() - 1) * index / samples.size();
        samples[index] = std::max(osg::square(spheres[sorted[place]].w()), squaredGapBefore(place));
    }
    std::nth_element(samples.begin(), samples.begin() + samples.size() / 2, samples.end());
    constexpr float widestGap = 8.0F; // In typical gaps.
    const float limit = osg::square(widestGap) * samples[samples.size() / 2];
    for (std::size_t first = 0, end = 1; first < sorted.size(); first = end++) {
        while (end < sorted.size() && !(squaredGapBefore(end) > limit)) ++end;
        padLeaf();
        _order.insert(_order.end(), sorted.begin() + first, sorted.begin() + end);
    }
}

void SphereTree::sortByMedians(const std::vector<osg::Vec4f>& spheres) {
    std::vector<NumberedSphere> sorted;
    sorted.reserve(spheres.size());
    for (std::uint32_t index = 0; index < spheres.size(); ++index)
        if (spheres[index].w() > 0.0F && spheres[index].valid()) sorted.push_back({spheres[index], index});
    splitAtMedians(sorted.data(), sorted.size());
    _order.resize(sorted.size());
    std::transform(sorted.begin(), sorted.end(), _order.begin(), [](const NumberedSphere& each) { return each.index; });
}

void SphereTree::build(const std::vector<osg::Vec4f>& spheres, Order order) {
    if (order == Order::Hilbert) sortAlongCurve(spheres);
    else sortByMedians(spheres);
    padLeaf();
    _leaves.resize(_order.size() / fanOut);
    _bound.set({}, 0.0);
    if (_leaves.empty()) return _levels.clear();

    constexpr std::size_t nodesPerTask = 32;
    _levels.resize(1);
    resizeLevel(_levels[0], _leaves.size());
    parallel::forRanges(_levels[0].size(), nodesPerTask, [&](std::size_t begin, std::size_t end) {
        const std::size_t first = begin * fanOut;
        sphereLanes::fillLeaves(spheres.data(), &_order[first * fanOut], std::min(end * fanOut, _leaves.size()) - first,
                                &_leaves[first], &_levels[0][begin]);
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

osg::BoundingSphered SphereTree::boundOf(Branch branch) const {
    if (branch.height >= _levels.size()) return _bound;
    const Boxes& boxes = _levels[branch.height][branch.index / fanOut];
    osg::BoundingBoxd box;
    for (int axis = 0; axis < 3; ++axis) {
        box._min[axis] = boxes.low[axis][branch.index % fanOut];
        box._max[axis] = boxes.high[axis][branch.index % fanOut];
    }
    if (branch.height > 0) return {box.center(), box.radius()};

    // Round a few large spheres, a box's corners reach far further than they do.
    const osg::Vec3f center = box.center();
    return {center, sphereLanes::findReach(_leaves[branch.index], center)};
}

void SphereTree::forEachOn(const Segment& segment, Branch branch, const Visit& visit) const {
    // The traversal is breadth first, so that the cache misses of one level overlap.
    thread_local std::vector<std::uint32_t> crossed;
    thread_local std::vector<std::uint32_t> children;
    const auto makeRoom = [](std::size_t parents) {
        if (children.size() < parents * fanOut) children.resize(parents * fanOut);
    };
    if (crossed.empty()) crossed.resize(1);
    crossed[0] = branch.index;
    std::size_t count = _levels.empty() ? 0 : 1;
    for (std::size_t height = std::min<std::size_t>(branch.height, _levels.size()); height > 0 && count > 0; --height) {
        makeRoom(count);
        count = sphereLanes::crossBoxes(segment, _levels[height - 1].data(), crossed.data(), count, children.data());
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
