#include "render/LightBlock.h"

#include "base/Affine.h"
#include "cpu/TexelLanes.h"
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

const LampTree& lampsOf(const ViewItem& item) { return static_cast<const SceneLight&>(*item.frame->light).lamps(); }

std::size_t effectLampsFor(const ViewItem& item) {
    const osg::Matrixd& toWorld = item.frame->localToWorld;
    return lampsOf(item).countFor(item.box.valid() ? item.box.radius() * xScaleOf(toWorld) : 0.0);
}

} // namespace

std::size_t LightBlock::texelsFor(const ViewItem& item) { return block::Lamps + 2 * effectLampsFor(item); }

void LightBlock::write(const ViewItem& item, const View& view, const host::Lights& lights,
                       const ViewShadows::Map& shadows, float* target) {
    const Frame& frame = *item.frame;
    const auto put = [&](std::size_t texel, const osg::Vec4f& words) {
        lanes::copyTexels(words.ptr(), 1, target + 4 * texel);
    };
    std::array<const Lamp*, LampTree::mostForACloud>
        brightest; // NOLINT(cppcoreguidelines-pro-type-member-init): filled next
    const std::size_t found = lampsOf(item).findBrightest(item.box, frame.localToWorld, frame.worldToLocal,
                                                          {brightest.data(), effectLampsFor(item)});
    for (std::size_t index = 0; index < found; ++index) {
        const Lamp& lamp = *brightest.at(index);
        put(block::Lamps + 2 * index, {(lamp.place - view.eyeAnchor) * view.worldToView, lamp.radius * lamp.radius});
        put(block::Lamps + 2 * index + 1, {lamp.color, 0.0F});
    }

    const osg::Matrixd toMap = shadows.fromView(view);
    for (int axis = 0; axis < 3; ++axis)
        put(block::ToMap + axis, osg::Vec4d(toMap(0, axis), toMap(1, axis), toMap(2, axis), toMap(3, axis)));
    osg::Vec3d sun =
        osg::Matrixd::transform3x3(lights.towardsSun(view.worldToView, frame.globe.get(), view.eye), view.worldToView);
    sun.normalize();
    put(block::Sun, {sun, static_cast<float>(found)});
}

} // namespace osgParticleLesson
