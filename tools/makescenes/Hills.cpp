#include "makescenes/Props.h"
#include "makescenes/Scenery.h"

#include <osg/Fog>
#include <osg/MatrixTransform>

namespace scenes {
namespace {

float groundAt(float x, float y) {
    return -14.0F + (noise(x / 400.0F + 0.3F, y / 400.0F, 6, 6) - 0.35F) * (5.0F + std::max(y, 0.0F) * 0.26F);
}

osg::ref_ptr<osg::MatrixTransform> standing(osg::Node* model, float x, float y, float size) {
    osg::ref_ptr place = new osg::MatrixTransform(osg::Matrixd::scale(size, size, size) *
                                                  osg::Matrixd::translate(x, y, groundAt(x, y) - 0.4F));
    place->addChild(model);
    return place;
}

/// Makes a tree one unit tall, from tiers of dark branches with snow on top.
osg::ref_ptr<osg::Node> fir() {
    const osg::ref_ptr tree = new osg::Group;
    constexpr int tiers = 5;
    constexpr int sides = 14;
    for (int tier = 0; tier < tiers; ++tier) {
        tree->addChild(sheet(sides, 2, [&](int side, int ring) {
            const float angle = 2.0F * osg::PIf * side / sides + tier;
            const float jag = ring == 0 && side % 2 == 0 ? 1.0F : 0.0F;
            const float radius = (0.25F - 0.043F * tier) * (1.0F - 0.5F * ring + 0.2F * jag);
            const osg::Vec4 color = ring == 0   ? osg::Vec4(0.03F, 0.09F, 0.08F, 1)
                                    : ring == 1 ? osg::Vec4(0.42F, 0.5F, 0.52F, 1)
                                                : osg::Vec4(0.1F, 0.16F, 0.16F, 1);
            return Corner{{radius * std::cos(angle), radius * std::sin(angle),
                           0.04F + 0.17F * tier + 0.14F * ring - 0.025F * jag},
                          {},
                          color};
        }));
    }
    return tree;
}

osg::ref_ptr<osg::Node> cabin() {
    const osg::Vec3 logs(0.3F, 0.17F, 0.1F);
    const osg::ref_ptr house = new osg::MatrixTransform(osg::Matrixd::rotate(-0.45, osg::Z_AXIS));
    house->addChild(block({0, 0, 2}, {10, 12, 7}, logs));
    house->addChild(block({0, 0, 5.5F}, {7, 11.9F, 7}, logs, osg::PI_4f));
    house->addChild(block({2.6F, 2, 9.6F}, {1.3F, 1.3F, 3.6F}, {0.3F, 0.28F, 0.3F}));
    for (const float side : {-1.0F, 1.0F})
        house->addChild(block({3.0F * side, 0, 7.9F}, {9.2F, 13.4F, 0.8F}, {1, 1, 1}, side * osg::PI_4f));
    const osg::ref_ptr windows = new osg::Group;
    for (const osg::Vec3& center : {osg::Vec3(-2.4F, -5.3F, 3), osg::Vec3(2.4F, -5.3F, 3), osg::Vec3(0, -5.3F, 6.9F),
                                    osg::Vec3(4.3F, -2.5F, 3), osg::Vec3(4.3F, 2.5F, 3)})
        windows->addChild(block(center, {1.7F, 1.7F, 1.8F}, {1.0F, 0.74F, 0.3F}));
    windows->getOrCreateStateSet()->setMode(GL_LIGHTING, osg::StateAttribute::OFF);
    house->addChild(windows);
    return house;
}

} // namespace

osg::ref_ptr<osg::Group> hillsAtDusk() {
    const osg::Vec3 haze(0.4F, 0.36F, 0.52F);
    osg::ref_ptr scene = new osg::Group;
    scene->addChild(sky({haze,
                         haze,
                         {0.9F, 0.56F, 0.42F},
                         {0.52F, 0.35F, 0.48F},
                         {0.2F, 0.19F, 0.39F},
                         {0.09F, 0.11F, 0.27F},
                         {0.04F, 0.06F, 0.17F}}));
    scene->addChild(light(0, {0.7F, 0.5F, 0.3F, 0.0F}, {0.55F, 0.36F, 0.3F}, {0.2F, 0.27F, 0.46F}, *scene));

    const osg::ref_ptr land = new osg::Group;
    land->setName("land");
    land->addChild(sheet(44, 24, [](int column, int row) {
        const float y = -40.0F + 10.0F * row;
        const float x = (column - 22) * (4.0F + 0.22F * row);
        return Corner{{x, y, groundAt(x, y)}, {}};
    }));
    const osg::ref_ptr<osg::Node> tree = fir();
    for (int index = 0; index < 90; ++index) {
        const float y = 14.0F + 150.0F * chance(index, 4);
        const float x = (chance(index, 3) - 0.5F) * (120.0F + 1.4F * y);
        if (std::abs(x + 12.0F) > 17.0F || y > 60.0F)
            land->addChild(standing(tree, x, y, 13.0F + 11.0F * chance(index, 5)));
    }
    land->addChild(standing(cabin(), -12.0F, 36.0F, 1.2F));
    applyMaterial(*land, 0.0F);
    const osg::ref_ptr fog = new osg::Fog;
    fog->setMode(osg::Fog::EXP2);
    fog->setDensity(0.0042F);
    fog->setColor({haze, 1.0F});
    land->getStateSet()->setAttributeAndModes(fog);
    land->getStateSet()->setMode(GL_NORMALIZE, osg::StateAttribute::ON);
    scene->addChild(land);
    return scene;
}

} // namespace scenes
