#include "makescenes/Props.h"
#include "makescenes/Scenery.h"

#include <osg/MatrixTransform>

namespace scenes {
namespace {

/// Courses of blocks with dark joints.
osg::Vec3 masonry(float u, float v) {
    const int course = static_cast<int>(v * 4.0F);
    const float along = u * 2.0F + (course % 2) * 0.5F;
    const float joint =
        std::min(std::abs(std::remainder(along, 1.0F)) * 2.0F, std::abs(std::remainder(v * 4.0F, 1.0F)));
    const float shade = (0.62F + 0.16F * chance(static_cast<int>(along) % 2, course) + 0.3F * roughNoise(u, v, 5)) *
                        std::min(0.55F + joint * 9.0F, 1.0F);
    return osg::Vec3(0.9F, 0.83F, 0.71F) * shade;
}

osg::Vec3 ripples(float u, float v) {
    const float crest = std::pow(1.0F - std::abs(2.0F * noise(u + 0.04F * noise(u, v, 7, 7), v, 6, 14) - 1.0F), 5.0F);
    return osg::Vec3(0.08F, 0.3F, 0.38F) * (0.75F + 0.5F * noise(u, v, 3, 5)) + osg::Vec3(0.16F, 0.22F, 0.24F) * crest;
}

osg::Vec3 foliage(float u, float v) {
    return osg::Vec3(0.24F, 0.4F, 0.15F) * (0.45F + 0.6F * roughNoise(u, v, 4) + 0.45F * noise(u, v, 64, 64));
}

osg::ref_ptr<osg::Node> cypresses() {
    const osg::ref_ptr row = new osg::Group;
    const osg::ref_ptr<osg::Geometry> tree = lathe({{0.5F, 0, 0.25F},
                                                    {1.0F, 0.8F, 0.5F},
                                                    {1.15F, 2.4F, 0.62F},
                                                    {0.95F, 4.6F, 0.7F},
                                                    {0.5F, 6.8F, 0.8F},
                                                    {0.0F, 8.2F, 0.9F}},
                                                   10, 2.0F, 3.0F);
    for (int index = 0; index < 21; ++index) {
        const float angle = 0.1F + 0.147F * index;
        const float size = 0.9F + 0.3F * chance(index, 1);
        const osg::ref_ptr place =
            new osg::MatrixTransform(osg::Matrixd::scale(1.2, 1.2, size) *
                                     osg::Matrixd::translate(15.0 * std::cos(angle), 15.0 * std::sin(angle), -0.4));
        place->addChild(tree);
        row->addChild(place);
    }
    row->getOrCreateStateSet()->setMode(GL_NORMALIZE, osg::StateAttribute::ON);
    return row;
}

} // namespace

osg::ref_ptr<osg::Group> basinInAGarden() {
    osg::ref_ptr scene = new osg::Group;
    scene->addChild(sky({{0.7F, 0.78F, 0.8F},
                         {0.7F, 0.78F, 0.8F},
                         {0.68F, 0.78F, 0.85F},
                         {0.42F, 0.6F, 0.82F},
                         {0.24F, 0.43F, 0.73F}}));
    scene->addChild(light(0, {-0.6F, -0.45F, 0.66F, 0.0F}, {0.85F, 0.8F, 0.68F}, {0.26F, 0.29F, 0.34F}, *scene));

    const osg::ref_ptr stone = new osg::Group;
    stone->setName("basin");
    stone->addChild(lathe({{5.75F, -0.4F, 0.55F},
                           {5.72F, 0.05F, 0.9F},
                           {5.72F, 0.1F, 0.6F},
                           {5.88F, 0.14F, 0.8F},
                           {5.9F, 0.28F},
                           {5.84F, 0.34F},
                           {5.78F, 0.35F},
                           {5.3F, 0.35F},
                           {5.24F, 0.33F},
                           {5.2F, 0.26F, 0.85F},
                           {5.2F, -0.05F, 0.5F}},
                          48, 18.0F, 1.4F));
    stone->addChild(lathe({{0.75F, -0.05F, 0.5F},
                           {0.72F, 0.08F, 0.8F},
                           {0.45F, 0.14F, 0.7F},
                           {0.38F, 0.3F, 0.8F},
                           {0.46F, 0.42F},
                           {0.3F, 0.44F},
                           {0.28F, 0.0F, 0.4F}},
                          16, 2.0F, 1.4F));
    stone->addChild(lathe({{8.6F, -0.39F, 0.85F}, {6.5F, -0.39F, 0.9F}, {5.7F, -0.39F, 0.5F}}, 48, 14.0F, 2.9F));
    applyMaterial(*stone, 0.0F, masonry);

    const osg::ref_ptr<osg::Geometry> water =
        lathe({{5.25F, 0, 0.7F}, {4.4F, 0, 1.2F}, {3.3F, 0, 2.0F}, {1.6F, 0, 1.5F}, {0.3F, 0, 1.0F}}, 48, 5.0F, 2.4F);
    water->setName("water");
    applyMaterial(*water, 0.6F, ripples);

    const osg::ref_ptr green = new osg::Group;
    green->setName("ground");
    green->addChild(
        lathe({{19.0F, -0.42F, 0.6F}, {15.0F, -0.42F, 0.6F}, {12.0F, -0.42F}, {8.0F, -0.42F}}, 32, 0.0F, 5.0F));
    green->addChild(lathe(
        {{18.4F, -0.4F, 0.4F}, {18.3F, 2.6F, 0.6F}, {17.4F, 2.6F, 0.7F}, {17.2F, 2.3F, 0.6F}, {17.2F, -0.4F, 0.35F}},
        32, 24.0F, 4.0F));
    green->addChild(cypresses());
    applyMaterial(*green, 0.0F, foliage);

    for (osg::Node* part : std::initializer_list<osg::Node*>{stone, water, green}) scene->addChild(part);
    return scene;
}

} // namespace scenes
