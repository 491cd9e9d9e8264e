#include "render/SphereTree.h"

#include <algorithm>
#include <limits>
#include <numeric>

namespace osgParticleLesson {
namespace {

constexpr unsigned int mostBitsPerAxis = 5;

/// Puts two zeros after each bit.
constexpr std::array<std::uint16_t, 1U << mostBitsPerAxis> spreadBits = [] {
    std::array<std::uint16_t, 1U << mostBitsPerAxis> all{};
    for (unsigned int number = 0; number < all.size(); ++number)
        for (unsigned int bit = 0; bit < mostBitsPerAxis; ++bit) all[number] |= (number >> bit & 1U) << (3 * bit);
    return all;
}();

} // namespace

SphereTree::SphereTree(const std::vector<osg::Vec4f>& spheres) {
    constexpr float nowhere = std::numeric_limits<float>::max();
    osg::BoundingBoxf all;
    for (const osg::Vec4f& sphere : spheres)
        for (int axis = 0; axis < 3; ++axis) {
            all._min[axis] = std::min(all._min[axis], sphere[axis]);
            all._max[axis] = std::max(all._max[axis], sphere[axis]);
        }
    unsigned int bits = 0;
    while (bits < mostBitsPerAxis && spheres.size() >> (3 * bits) > 2) ++bits;
    const auto cells = static_cast<float>(1U << bits);
    osg::Vec3f perMetre;
    for (int axis = 0; axis < 3; ++axis)
        perMetre[axis] = 0.999F * cells / std::max(all._max[axis] - all._min[axis], 1e-6F);

    // Those that are left out get the last key.
    const std::uint32_t absent = 1U << (3 * bits);
    std::vector<std::uint16_t> keys(spheres.size());
    std::vector<std::uint32_t> places(absent + 1);
    for (std::size_t index = 0; index < spheres.size(); ++index) {
        const osg::Vec4f& sphere = spheres[index];
        const auto bitsAlong = [&](int axis) {
            return spreadBits[static_cast<unsigned int>((sphere[axis] - all._min[axis]) * perMetre[axis]) %
                              spreadBits.size()]
                   << axis;
        };
        ++places[keys[index] = static_cast<std::uint16_t>(
                     sphere.w() > 0.0F ? (bitsAlong(0) | bitsAlong(1) | bitsAlong(2)) % absent : absent)];
    }
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
    const std::size_t count = places.back();
    if (count == 0) return;
    std::vector<std::uint32_t> order(spheres.size());
    for (std::uint32_t index = 0; index < spheres.size(); ++index) order[places[keys[index]]++] = index;

    Boxes empty{};
    for (int axis = 0; axis < 3; ++axis) {
        empty.low[axis].fill(nowhere);
        empty.high[axis].fill(-nowhere);
    }
    const auto boxesFor = [&](std::size_t children) {
        return std::vector<Boxes>((children + fanOut - 1) / fanOut, empty);
    };
    _leaves.resize((count + fanOut - 1) / fanOut);
    _levels.push_back(boxesFor(_leaves.size()));
    for (std::size_t place = 0; place < count; ++place) {
        const osg::Vec4f& sphere = spheres[order[place]];
        const std::size_t leaf = place / fanOut;
        _leaves[leaf].indices[place % fanOut] = order[place];
        for (int part = 0; part < 4; ++part) _leaves[leaf].spheres[part][place % fanOut] = sphere[part];
        Boxes& boxes = _levels[0][leaf / fanOut];
        for (int axis = 0; axis < 3; ++axis) {
            boxes.low[axis][leaf % fanOut] = std::min(boxes.low[axis][leaf % fanOut], sphere[axis] - sphere.w());
            boxes.high[axis][leaf % fanOut] = std::max(boxes.high[axis][leaf % fanOut], sphere[axis] + sphere.w());
        }
    }
    while (_levels.back().size() > 1) {
        std::vector<Boxes> parents = boxesFor(_levels.back().size());
        for (std::size_t child = 0; child < _levels.back().size(); ++child)
            for (int axis = 0; axis < 3; ++axis) {
                const Boxes& own = _levels.back()[child];
                parents[child / fanOut].low[axis][child % fanOut] =
                    *std::min_element(own.low[axis].begin(), own.low[axis].end());
                parents[child / fanOut].high[axis][child % fanOut] =
                    *std::max_element(own.high[axis].begin(), own.high[axis].end());
            }
        _levels.push_back(std::move(parents));
    }
    const Boxes& root = _levels.back()[0];
    for (int axis = 0; axis < 3; ++axis)
        _reach += std::max(-*std::min_element(root.low[axis].begin(), root.low[axis].end()),
                           *std::max_element(root.high[axis].begin(), root.high[axis].end()));
}

unsigned int SphereTree::findCrossed(const Boxes& boxes, const Ray& ray) {
    std::array<float, fanOut> enters{};
    std::array<float, fanOut> leaves{};
    leaves.fill(ray.length);
    for (int axis = 0; axis < 3; ++axis) {
        const bool rises = ray.inverse[axis] > 0.0F;
        const std::array<float, fanOut>& first = rises ? boxes.low[axis] : boxes.high[axis];
        const std::array<float, fanOut>& last = rises ? boxes.high[axis] : boxes.low[axis];
        for (std::size_t index = 0; index < fanOut; ++index) {
            enters[index] = std::max(enters[index], (first[index] - ray.start[axis]) * ray.inverse[axis]);
            leaves[index] = std::min(leaves[index], (last[index] - ray.start[axis]) * ray.inverse[axis]);
        }
    }
    unsigned int crossed = 0;
    for (std::size_t index = 0; index < fanOut; ++index) crossed |= (enters[index] <= leaves[index] ? 1U : 0U) << index;
    return crossed;
}

unsigned int SphereTree::findCrossed(const Leaf& leaf, const Ray& ray) {
    std::array<float, fanOut> room{};
    for (std::size_t index = 0; index < fanOut; ++index) {
        const osg::Vec3f offset(leaf.spheres[0][index] - ray.start.x(), leaf.spheres[1][index] - ray.start.y(),
                                leaf.spheres[2][index] - ray.start.z());
        room[index] = osg::square(leaf.spheres[3][index]) - (offset ^ ray.direction).length2();
    }
    unsigned int crossed = 0;
    for (std::size_t index = 0; index < fanOut; ++index) crossed |= (room[index] > 0.0F ? 1U : 0U) << index;
    return crossed;
}

} // namespace osgParticleLesson
