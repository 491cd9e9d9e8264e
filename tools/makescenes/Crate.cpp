#include "makescenes/Props.h"
#include "makescenes/Scenery.h"

#include <algorithm>

namespace scenes {
namespace {

/// Upright planks behind a frame and a diagonal brace, with nails.
osg::Vec3 crateSide(float u, float v) {
    constexpr float frame = 0.11F;
    const float fromSide = std::min(u, 1.0F - u);
    const float fromEnd = std::min(v, 1.0F - v);
    const float fromDiagonal = std::abs(u - v) * 0.7071F;
    int board = static_cast<int>(u * 7.0F);
    osg::Vec2 grain(u, v);
    float edge = std::abs(std::remainder(u * 7.0F, 1.0F)) / 7.0F;
    float shade =
        0.6F + 0.25F * std::clamp(std::min({fromSide - frame, fromEnd - frame, fromDiagonal - frame / 2.0F}) * 18.0F,
                                  0.0F, 1.0F);
    const auto onTop = [&](int number, const osg::Vec2& along, float fromEdge) {
        board = number;
        grain = along;
        edge = fromEdge;
        shade = 1.0F;
    };
    if (fromDiagonal < frame / 2.0F) onTop(10, {(u - v) * 0.7F, (u + v) / 2.0F}, frame / 2.0F - fromDiagonal);
    if (fromSide < frame) onTop(11, {u, v}, std::min(frame - fromSide, fromSide + 0.003F));
    if (fromEnd < frame) onTop(12, {v, u}, std::min(frame - fromEnd, fromEnd + 0.003F));
    const float rings =
        noise(grain.x() + 0.03F * noise(grain.x(), grain.y() + chance(board, 2), 9, 3), grain.y(), 70, 3);
    shade *= (0.66F + 0.16F * chance(board, 0) + 0.26F * rings) * std::min(0.35F + edge * 110.0F, 1.0F);
    if (std::hypot(std::abs(fromSide - frame / 2.0F) - 0.022F, fromEnd - frame / 2.0F) < 0.008F)
        return {0.2F, 0.19F, 0.18F};
    return osg::Vec3(0.84F, 0.6F, 0.35F) * shade;
}

osg::Vec3 slabs(float u, float v) {
    const float joint = std::min(std::abs(std::remainder(u, 1.0F)), std::abs(std::remainder(v, 1.0F)));
    return osg::Vec3(0.42F, 0.42F, 0.45F) * (0.65F + 0.5F * roughNoise(u, v, 3)) * std::min(0.4F + joint * 50.0F, 1.0F);
}

osg::ref_ptr<osg::Node> crate() {
    const osg::Vec3 center(0.0F, 0.0F, -2.5F);
    const osg::ref_ptr sides = new osg::Group;
    sides->setName("crate");
    for (const osg::Vec3& out : {osg::X_AXIS, -osg::X_AXIS, osg::Y_AXIS, -osg::Y_AXIS, osg::Z_AXIS, -osg::Z_AXIS}) {
        const osg::Vec3 up = out.z() == 0.0F ? osg::Z_AXIS : osg::Y_AXIS;
        sides->addChild(sheet(1, 1, [&](int column, int row) {
            const osg::Vec3 position =
                center + out * 2.0F + (up ^ out) * (4.0F * column - 2.0F) + up * (4.0F * row - 2.0F);
            const float shade = position.z() < center.z() ? 0.6F : 1.0F;
            return Corner{position, osg::Vec2(column, row), {shade, shade, shade, 1.0F}};
        }));
    }
    applyMaterial(*sides, 0.0F, crateSide, 256);
    return sides;
}

} // namespace

osg::ref_ptr<osg::Group> crateAtNight() {
    const osg::Vec3 night(0.02F, 0.025F, 0.045F);
    osg::ref_ptr scene = new osg::Group;
    scene->addChild(sky({night, night, night * 1.8F}));
    scene->addChild(light(0, {0.25F, -0.8F, 0.35F, 0.0F}, {0.5F, 0.48F, 0.52F}, {0.05F, 0.05F, 0.08F}, *scene));
    scene->addChild(light(1, {3.5F, -1.0F, 3.0F, 1.0F}, {1.3F, 0.85F, 0.45F}, {}, *scene));
    scene->addChild(crate());

    const osg::ref_ptr<osg::Geometry> floor = lathe({{22, -4.51F, 1, 0},
                                                     {16, -4.51F, 1, 0.3F},
                                                     {10, -4.51F, 1, 0.85F},
                                                     {6, -4.51F},
                                                     {4, -4.51F, 0.85F},
                                                     {2.6F, -4.51F, 0.3F},
                                                     {1, -4.51F, 0.1F}},
                                                    24, 0.0F, 3.0F);
    floor->setName("floor");
    applyMaterial(*floor, 0.0F, slabs);
    floor->getStateSet()->setMode(GL_BLEND, osg::StateAttribute::ON);
    scene->addChild(floor);
    return scene;
}

} // namespace scenes
