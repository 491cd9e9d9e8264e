#include "render/LightBlock.h"

#include <cstring>

namespace osgParticleLesson {
namespace {

/// The texels before the grid. lighting.glsl knows them by number.
namespace block {
constexpr std::size_t mostLamps = 4;
enum : std::size_t {
    ToGrid,             ///< The matrix from view space to the grid, with one texel for each axis of the grid.
    Shape = ToGrid + 3, ///< The grid's columns and rows, and the number of lamps.
    Sun,                ///< The sun's direction in view space.
    Lamps,              ///< Each lamp has a texel with its place and squared radius, and one with its colour.
    Count = Lamps + 2 * mostLamps
};
} // namespace block

} // namespace

const SceneLight::Shadows* LightBlock::shadowsOf(const View& view, const host::Lights& lights, const Screen& screen) {
    constexpr double columnPixels = 8.0;
    if (!view.frame.light) return nullptr;
    const double pixels = 0.5 * screen.size.y() * std::abs(screen.projection(1, 1));
    const ShadowDetail detail{view.eye, pixels > 0.0 ? columnPixels / pixels : 0.0, screen.projection(3, 3) == 0.0};
    return &static_cast<const SceneLight&>(*view.frame.light)
                .shadowsFor(lights.towardsSun(view.worldToView, view.frame.globe.get(), view.eye), detail);
}

std::size_t LightBlock::texelsFor(const Frame& frame, const SceneLight::Shadows* shadows) {
    return block::Count + (shadows ? shadows->nodes[frame.placeInLight].shadow.columnCount() : 0);
}

void LightBlock::write(float* target) const {
    std::array<osg::Vec4f, block::Count> head{};
    const SceneLight::Received* const received = _shadows ? &_shadows->nodes[_view.frame.placeInLight] : nullptr;
    osg::Vec3d sun = osg::Matrixd::transform3x3(
        _lights.towardsSun(_view.worldToView, _view.frame.globe.get(), _view.eye), _view.worldToView);
    sun.normalize();
    head[block::Sun] = {sun, 0.0F};

    std::size_t count = 0;
    const auto add = [&](const osg::Vec3d& inView, const Lamp& lamp) {
        head[block::Lamps + 2 * count] = {inView, lamp.radius * lamp.radius};
        head[block::Lamps + 2 * count++ + 1] = {lamp.color, 0.0F};
    };
    for (std::size_t index = 0; received && index < received->lamps.size(); ++index)
        if (const Lamp* const lamp = received->lamps.at(index))
            add((lamp->place - _view.eyeAnchor) * _view.worldToView, *lamp);

    // The host's lamps that are brightest at the node fill the places that are left.
    std::array<std::pair<double, const Lamp*>, std::tuple_size_v<decltype(_lights.lamps)>> hosts{};
    for (std::size_t index = 0; index < _lights.lampCount; ++index) {
        const Lamp& lamp = _lights.lamps.at(index);
        // A lamp may have a negative colour, and must still be sorted before the unused entries.
        hosts.at(index) = {std::max(0.0, static_cast<double>(lamp.power())) /
                               (((_view.frame.place() - _view.eyeAnchor) * _view.worldToView - lamp.place).length2() +
                                lamp.radius * lamp.radius),
                           &lamp};
    }
    if (_lights.lampCount > 1) std::sort(hosts.begin(), hosts.end(), std::greater<>());
    for (std::size_t index = 0; index < _lights.lampCount && count < block::mostLamps; ++index)
        add(hosts.at(index).second->place, *hosts.at(index).second);
    head[block::Shape].z() = static_cast<float>(count);

    if (received && !received->shadow.isEmpty()) {
        const ShadowGrid& grid = received->shadow;
        osg::Matrixd toGrid = grid.fromWorld(_shadows->axes);
        toGrid.preMultTranslate(_view.eyeAnchor);
        toGrid.preMult(osg::Matrixd::inverse(_view.worldToView));
        for (int axis = 0; axis < 3; ++axis)
            head[block::ToGrid + axis] = osg::Vec4d(toGrid(0, axis), toGrid(1, axis), toGrid(2, axis), toGrid(3, axis));
        head[block::Shape].x() = static_cast<float>(grid.size().x());
        head[block::Shape].y() = static_cast<float>(grid.size().y());
        std::memcpy(target + 4 * block::Count, grid.texels(), grid.columnCount() * ShadowGrid::slices);
    }
    std::memcpy(target, head.data(), sizeof head);
}

} // namespace osgParticleLesson
