#include "render/LightBlock.h"

#include "light/SceneLight.h"

namespace osgParticleLesson {
namespace {

/// lighting.glsl knows these texels by number.
namespace block {
enum : std::size_t {
    ToMap,           ///< The matrix from view space to the shadow map, with one texel for each axis of the map.
    Sun = ToMap + 3, ///< The sun's direction in view space, and the number of lamps.
    Lamps            ///< Each lamp has a texel with its place and squared radius, and one with its colour.
};
} // namespace block

constexpr std::size_t mostHostLamps = 4;

const LampTree& lampsOf(const ViewItem& item) { return static_cast<const SceneLight&>(*item.frame->light).lamps(); }

std::size_t effectLampsFor(const ViewItem& item) {
    const osg::Matrixd& toWorld = item.frame->localToWorld;
    return lampsOf(item).countFor(
        item.box.valid() ? item.box.radius() * osg::Vec3d(toWorld(0, 0), toWorld(0, 1), toWorld(0, 2)).length() : 0.0);
}

} // namespace

std::size_t LightBlock::texelsFor(const ViewItem& item, const host::Lights& lights) {
    return block::Lamps + 2 * (effectLampsFor(item) + std::min(lights.lampCount, mostHostLamps));
}

void LightBlock::write(const ViewItem& item, const View& view, const host::Lights& lights,
                       const ViewShadows::Map& shadows, float* target) {
    const Frame& frame = *item.frame;
    const auto put = [&](std::size_t texel, const osg::Vec4f& words) {
        lanes::copyTexels(words.ptr(), 1, target + 4 * texel);
    };
    std::size_t count = 0;
    const auto add = [&](const osg::Vec3d& inView, const Lamp& lamp) {
        put(block::Lamps + 2 * count, {inView, lamp.radius * lamp.radius});
        put(block::Lamps + 2 * count++ + 1, {lamp.color, 0.0F});
    };
    std::array<const Lamp*, LampTree::mostForACloud>
        brightest; // NOLINT(cppcoreguidelines-pro-type-member-init): filled next
    const std::size_t found = lampsOf(item).findBrightest(item.box, frame.localToWorld, frame.worldToLocal,
                                                          {brightest.data(), effectLampsFor(item)});
    for (const Lamp* const lamp : Span(brightest.data(), found))
        add((lamp->place - view.eyeAnchor) * view.worldToView, *lamp);

    std::array<std::pair<double, const Lamp*>, std::tuple_size_v<decltype(lights.lamps)>> hosts{};
    for (std::size_t index = 0; index < lights.lampCount; ++index) {
        const Lamp& lamp = lights.lamps.at(index);
        // A lamp may have a negative colour, and must still be sorted before the unused entries.
        hosts.at(index) = {std::max(0.0, static_cast<double>(lamp.power())) /
                               (((frame.place() - view.eyeAnchor) * view.worldToView - lamp.place).length2() +
                                lamp.radius * lamp.radius),
                           &lamp};
    }
    if (lights.lampCount > 1) std::sort(hosts.begin(), hosts.end(), std::greater<>());
    for (std::size_t index = 0; index < std::min(lights.lampCount, mostHostLamps); ++index)
        add(hosts.at(index).second->place, *hosts.at(index).second);

    const osg::Matrixd toMap = shadows.fromView(view);
    for (int axis = 0; axis < 3; ++axis)
        put(block::ToMap + axis, osg::Vec4d(toMap(0, axis), toMap(1, axis), toMap(2, axis), toMap(3, axis)));
    osg::Vec3d sun =
        osg::Matrixd::transform3x3(lights.towardsSun(view.worldToView, frame.globe.get(), view.eye), view.worldToView);
    sun.normalize();
    put(block::Sun, {sun, static_cast<float>(count)});
}

} // namespace osgParticleLesson
