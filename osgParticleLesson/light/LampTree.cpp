#include "light/LampTree.h"

#include "base/Affine.h"

#include <array>

namespace osgParticleLesson {
namespace {

template <typename Box> double squaredDistanceTo(const Box& box, const osg::Vec3d& point) {
    double sum = 0.0;
    for (int axis = 0; axis < 3; ++axis)
        sum += osg::square(std::max({box._min[axis] - point[axis], point[axis] - box._max[axis], 0.0}));
    return sum;
}

} // namespace

struct LampTree::Search {
    double faintestFound() const { return count < found.size() ? 0.0 : brightnesses[count - 1]; }

    osg::BoundingBox box;
    const osg::Matrixd& worldToBox;
    double scale; ///< Metres for a unit of the box.
    osg::Vec3d center;
    double radius;
    double centerWeight;     ///< What the squared distance from the centre counts for, beside that from the box.
    Span<const Lamp*> found; ///< The brightest comes first.
    std::size_t count = 0;
    std::array<double, mostForACloud> brightnesses{};
};

void LampTree::addNodes(Span<Lamp> some, int depth) {
    const std::size_t own = _nodes.size();
    Node node;
    float leastRadius = some[0].radius;
    for (const Lamp& lamp : some) {
        node.box.expandBy(lamp.place);
        leastRadius = std::min(leastRadius, lamp.radius);
    }
    _nodes.emplace_back();
    const osg::Vec3d size = node.box._max - node.box._min;
    if (size.length() <= leastRadius) {
        LightSum sum;
        for (const Lamp& lamp : some) sum.add(lamp.place - some[0].place, lamp.radius, lamp.color);
        node.lamp = static_cast<std::uint32_t>(_lamps.size());
        node.mostPower = _lamps.emplace_back(some.size() == 1 ? some[0] : sum.lampFrom(some[0].place)).power();
    } else {
        // The middle of the box seldom parts lamps that belong together. The median bounds the tree's depth.
        constexpr int deepestMiddle = 40;
        const auto axis = static_cast<int>(std::max_element(size.ptr(), size.ptr() + 3) - size.ptr());
        const Lamp* const split = std::partition(
            some.begin(), some.end(), [&](const Lamp& each) { return each.place[axis] < node.box.center()[axis]; });
        const bool isUsable = depth < deepestMiddle && split != some.begin() && split != some.end();
        const std::size_t middle = isUsable ? static_cast<std::size_t>(split - some.begin()) : some.size() / 2;
        addNodes(some.slice(0, middle), depth + 1);
        node.second = static_cast<std::uint32_t>(_nodes.size());
        addNodes(some.slice(middle, some.size()), depth + 1);
        node.mostPower = std::max(_nodes[own + 1].mostPower, _nodes[node.second].mostPower);
    }
    _nodes[own] = node;
}

void LampTree::build() {
    _lamps.clear();
    _nodes.clear();
    const auto isUnusable = [](const Lamp& each) {
        return !(each.power() > 0.0F && each.power() < 1e30F && each.place.length2() < 1e30 && each.radius < 1e30F);
    };
    unsorted.erase(std::remove_if(unsorted.begin(), unsorted.end(), isUnusable), unsorted.end());
    if (!unsorted.empty()) addNodes(unsorted, 0);
    _meanReach = 0.0;
    for (const Lamp& lamp : _lamps)
        _meanReach += std::sqrt(lamp.power() / Lamp::faintest) / static_cast<double>(_lamps.size());
}

std::size_t LampTree::countFor(double radius) const {
    if (_lamps.empty()) return 0;
    return std::min(static_cast<std::size_t>(std::min(2.0 + 2.0 * radius / _meanReach, double{mostForACloud})),
                    _lamps.size());
}

/// `squaredDistance` is from the node's box to the centre.
void LampTree::search(std::size_t index, double squaredDistance, Search& state) const {
    const Node& node = _nodes[index];
    const double squaredGap = osg::square(std::max(std::sqrt(squaredDistance) - state.radius, 0.0));
    if (node.mostPower <= Lamp::faintest * squaredGap ||
        node.mostPower <= state.faintestFound() * (squaredGap + state.centerWeight * squaredDistance))
        return;
    if (node.second != 0) {
        std::pair nearer(squaredDistanceTo(_nodes[index + 1].box, state.center), index + 1);
        std::pair farther(squaredDistanceTo(_nodes[node.second].box, state.center), std::size_t{node.second});
        if (farther < nearer) std::swap(nearer, farther);
        search(nearer.second, nearer.first, state);
        return search(farther.second, farther.first, state);
    }
    const Lamp& lamp = _lamps[node.lamp];
    const double toBox = squaredDistanceTo(state.box, lamp.place * state.worldToBox) * state.scale * state.scale +
                         lamp.radius * lamp.radius;
    const double brightness = lamp.power() / (toBox + state.centerWeight * squaredDistance);
    if (lamp.power() <= Lamp::faintest * toBox || brightness <= state.faintestFound()) return;
    std::size_t place = std::min(state.count, state.found.size() - 1);
    state.count = place + 1;
    for (; place > 0 && state.brightnesses.at(place - 1) < brightness; --place) {
        state.brightnesses.at(place) = state.brightnesses.at(place - 1);
        state.found[place] = state.found[place - 1];
    }
    state.brightnesses.at(place) = brightness;
    state.found[place] = &lamp;
}

std::size_t LampTree::findBrightest(const osg::BoundingBox& box, const osg::Matrixd& boxToWorld,
                                    const osg::Matrixd& worldToBox, Span<const Lamp*> found) const {
    if (found.empty() || _nodes.empty() || !box.valid()) return 0;

    // A cloud's box is mostly empty towards its sides, but one that has many lamps needs them up to its ends.
    const float kept = std::min(0.2F * static_cast<float>(found.size()), 1.0F);
    const osg::Vec3f half = (box._max - box._min) * (0.5F * kept);
    const double scale = xScaleOf(boxToWorld);
    Search state{{box.center() - half, box.center() + half},
                 worldToBox,
                 scale,
                 osg::Vec3d(box.center()) * boxToWorld,
                 half.length() * scale,
                 std::min(osg::square(3.0 / static_cast<double>(found.size())), 1.0),
                 found};
    search(0, squaredDistanceTo(_nodes[0].box, state.center), state);
    return state.count;
}

} // namespace osgParticleLesson
