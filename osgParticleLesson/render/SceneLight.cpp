#include "render/SceneLight.h"

#include "cpu/Parallel.h"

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

/// Each lamp goes through the nodes within its reach, which lie together in their order along one axis.
void SceneLight::findLamps(Shadows& shadows) const {
    struct Receiver {
        osg::Vec3d center;
        double radius;
        Received* received;
        std::array<double, 2> brightness;
    };
    thread_local std::vector<Receiver> receivers;
    receivers.clear();
    double widest = 0.0;
    for (std::size_t index = 0; index < _count; ++index) {
        Received& received = shadows.nodes[index];
        received.lamps = {};
        if (received.shadow.isEmpty()) continue;
        receivers.push_back({received.shadow.box().center(),
                             received.shadow.box().radius(),
                             &received,
                             {faintestLight, faintestLight}});
        widest = std::max(widest, receivers.back().radius);
    }
    std::sort(receivers.begin(), receivers.end(),
              [](const Receiver& one, const Receiver& other) { return one.center.x() < other.center.x(); });
    for (std::size_t index = 0; index < _count; ++index) {
        const Lamp& lamp = _nodes[index].lamp;
        if (lamp.power() <= 0.0F) continue;
        const osg::Vec3d place(lamp.place * osg::Vec3d(shadows.axes[0]), lamp.place * osg::Vec3d(shadows.axes[1]),
                               lamp.place * osg::Vec3d(shadows.axes[2]));
        const double reach = std::sqrt(lamp.power() / faintestLight) + widest;
        auto each = std::partition_point(receivers.begin(), receivers.end(),
                                         [&](const Receiver& one) { return one.center.x() < place.x() - reach; });
        for (; each != receivers.end() && each->center.x() < place.x() + reach; ++each) {
            const double squared = (each->center - place).length2();
            if (squared > reach * reach) continue;
            const double brightness =
                lamp.power() /
                (osg::square(std::max(std::sqrt(squared) - 0.7 * each->radius, 0.0)) + lamp.radius * lamp.radius);
            if (brightness <= each->brightness[1]) continue;
            each->brightness[1] = brightness;
            each->received->lamps[1] = &lamp;
            if (brightness <= each->brightness[0]) continue;
            std::swap(each->brightness[0], each->brightness[1]);
            std::swap(each->received->lamps[0], each->received->lamps[1]);
        }
    }
}

void SceneLight::castShadows(Shadows& shadows) const {
    parallel::forRanges(_count, litNodesPerTask, [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index)
            shadows.nodes[index].shadow.build(_nodes[index], shadows.axes);
    });

    // In their order across the light, those that can shade one another lie together.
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

const SceneLight::Shadows& SceneLight::shadowsFor(const osg::Vec3d& towardsSun) const {
    const std::lock_guard lock(_mutex);
    for (std::size_t index = 0; index < _shadowCount; ++index)
        if ((_shadows[index].towardsSun - towardsSun).length2() < 1e-6) return _shadows[index];
    if (_shadowCount == _shadows.size()) _shadows.emplace_back();
    Shadows& shadows = _shadows[_shadowCount];
    shadows.towardsSun = towardsSun;
    shadows.axes = ShadowGrid::axesFor(towardsSun);
    shadows.nodes.resize(std::max(shadows.nodes.size(), _count));
    castShadows(shadows);
    findLamps(shadows);
    ++_shadowCount;
    return shadows;
}

} // namespace osgParticleLesson
