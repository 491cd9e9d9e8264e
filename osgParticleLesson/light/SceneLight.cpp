#include "light/SceneLight.h"

#include "base/Parallel.h"

#include <utility>

namespace osgParticleLesson {
namespace {

constexpr std::size_t litNodesPerTask = 32;

/// A lamp is left out where it is fainter than this.
constexpr double faintestLight = 0.01;

} // namespace

std::size_t SceneLight::addNode() {
    if (_count == _nodes.size()) _nodes.emplace_back();
    _nodes[_count].puffs.clear();
    _nodes[_count].lamp = {};
    return _count++;
}

/// Finds the two brightest lamps at each node. The lamps are sorted along one axis, and searched outwards from the node
/// until no farther one could be brighter.
void SceneLight::findLamps(Shadows& shadows) const {
    struct Placed {
        osg::Vec3d place; ///< Along the shadows' axes.
        double power;
        const Lamp* lamp;
    };
    thread_local std::vector<Placed> ofThisThread;
    std::vector<Placed>& lamps = ofThisThread;
    lamps.clear();
    double mostPower = 0.0;
    for (std::size_t index = 0; index < _count; ++index) {
        const Lamp& lamp = _nodes[index].lamp;
        if (lamp.power() <= 0.0F) continue;
        lamps.push_back({{lamp.place * osg::Vec3d(shadows.axes[0]), lamp.place * osg::Vec3d(shadows.axes[1]),
                          lamp.place * osg::Vec3d(shadows.axes[2])},
                         lamp.power(),
                         &lamp});
        mostPower = std::max(mostPower, lamps.back().power);
    }
    std::sort(lamps.begin(), lamps.end(),
              [](const Placed& one, const Placed& other) { return one.place.x() < other.place.x(); });

    const auto choose = [&](Received& received) {
        const osg::Vec3d center = received.shadow.box().center();
        const double radius = 0.35 * received.shadow.box().radius();
        std::array<double, 2> brightest{faintestLight, faintestLight};
        const auto consider = [&](const Placed& each) {
            if (mostPower <= brightest[1] * osg::square(std::max(std::abs(each.place.x() - center.x()) - radius, 0.0)))
                return false;
            const double squared = (each.place - center).length2();
            if (each.power <= brightest[1] * (0.5 * squared - radius * radius)) return true;
            const double brightness =
                each.power / (osg::square(std::max(std::sqrt(squared) - radius, 0.0)) + osg::square(each.lamp->radius));
            if (brightness <= brightest[1]) return true;
            brightest[1] = brightness;
            received.lamps[1] = each.lamp;
            if (brightness <= brightest[0]) return true;
            std::swap(brightest[0], brightest[1]);
            std::swap(received.lamps[0], received.lamps[1]);
            return true;
        };
        const auto middle = std::partition_point(lamps.begin(), lamps.end(),
                                                 [&](const Placed& each) { return each.place.x() < center.x(); });
        for (auto each = middle; each != lamps.end() && consider(*each);) ++each;
        for (auto each = middle; each != lamps.begin() && consider(*std::prev(each));) --each;
    };
    parallel::forRanges(_count, litNodesPerTask, [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) {
            shadows.nodes[index].lamps = {};
            if (!shadows.nodes[index].shadow.isEmpty()) choose(shadows.nodes[index]);
        }
    });
}

void SceneLight::castShadows(Shadows& shadows) const {
    parallel::forRanges(_count, litNodesPerTask, [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index)
            shadows.nodes[index].shadow.layOut(_nodes[index], shadows.axes, shadows.detail);
    });
    std::size_t columns = 0;
    for (std::size_t index = 0; index < _count; ++index)
        shadows.nodes[index].firstColumn = std::exchange(columns, columns + shadows.nodes[index].shadow.columnCount());
    if (columns > shadows.columns.size()) {
        shadows.columns.resize(columns + columns / 2);
        shadows.texels.resize(shadows.columns.size());
    }
    parallel::forRanges(_count, litNodesPerTask, [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) {
            Received& own = shadows.nodes[index];
            own.shadow.build(_nodes[index], shadows.axes, shadows.columns.data() + own.firstColumn,
                             shadows.texels.data() + own.firstColumn);
        }
    });

    // The grids are sorted across the light, so those that can shade one another lie together.
    struct Placed {
        osg::BoundingBoxd box;
        ShadowGrid* grid;
        double farthestSoFar; ///< The greatest X that this or an earlier one reaches.
    };
    thread_local std::vector<Placed> ofThisThread;
    std::vector<Placed>& order = ofThisThread;
    order.clear();
    for (std::size_t index = 0; index < _count; ++index)
        if (ShadowGrid& grid = shadows.nodes[index].shadow; !grid.isEmpty())
            order.push_back({grid.box(), &grid, grid.box().xMax()});
    std::sort(order.begin(), order.end(),
              [](const Placed& one, const Placed& other) { return one.box.xMin() < other.box.xMin(); });
    for (std::size_t index = 1; index < order.size(); ++index)
        order[index].farthestSoFar = std::max(order[index].farthestSoFar, order[index - 1].farthestSoFar);

    parallel::forRanges(order.size(), litNodesPerTask, [&](std::size_t begin, std::size_t end) {
        thread_local std::vector<const ShadowGrid*> casters;
        for (std::size_t index = begin; index < end; ++index) {
            const osg::BoundingBoxd& own = order[index].box;
            casters.clear();
            auto other = std::partition_point(order.begin(), order.end(),
                                              [&](const Placed& each) { return each.farthestSoFar <= own.xMin(); });
            for (; other != order.end() && other->box.xMin() < own.xMax(); ++other)
                if (const osg::BoundingBoxd& box = other->box; &box != &own && box.yMin() < own.yMax() &&
                                                               box.yMax() > own.yMin() && box.xMax() > own.xMin() &&
                                                               box.zMin() < own.zMax())
                    casters.push_back(other->grid);
            order[index].grid->finish(casters);
        }
    });
}

const SceneLight::Shadows& SceneLight::shadowsFor(const osg::Vec3d& towardsSun, const ShadowDetail& detail) const {
    const std::lock_guard lock(_mutex);
    for (std::size_t index = 0; index < _shadowCount; ++index)
        if ((_shadows[index].towardsSun - towardsSun).length2() < 1e-6 && _shadows[index].detail.serves(detail))
            return _shadows[index];
    if (_shadowCount == _shadows.size()) _shadows.emplace_back();
    Shadows& shadows = _shadows[_shadowCount];
    shadows.towardsSun = towardsSun;
    shadows.detail = detail;
    shadows.axes = ShadowGrid::axesFor(towardsSun);
    shadows.nodes.resize(std::max(shadows.nodes.size(), _count));
    castShadows(shadows);
    findLamps(shadows);
    ++_shadowCount;
    return shadows;
}

} // namespace osgParticleLesson
