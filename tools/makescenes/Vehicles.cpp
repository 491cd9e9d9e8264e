#include "makescenes/Vehicles.h"

#include "makescenes/Props.h"

#include <osg/MatrixTransform>

namespace scenes {
namespace {

const osg::Vec3 grey(0.42F, 0.45F, 0.49F);
const osg::Vec3 white(0.8F, 0.81F, 0.82F);
const osg::Vec3 olive(0.25F, 0.28F, 0.19F);
const osg::Vec3 black(0.06F, 0.07F, 0.09F);

struct Section {
    float y, halfWidth, halfHeight;
    float z = 0.0F;
};

/// A body through cross-sections, from aft to fore. They are ellipses, and become boxes as `roundness` falls to 0.
osg::ref_ptr<osg::Node> loft(const std::vector<Section>& sections, const osg::Vec3& color, float roundness = 1.0F,
                             float x = 0.0F) {
    constexpr int sides = 24;
    const auto squared = [&](float sine) { return std::copysign(std::pow(std::abs(sine), roundness), sine); };
    return sheet(sides, static_cast<int>(sections.size()) - 1, [&](int side, int index) {
        const Section& at = sections[index];
        const float angle = 2.0F * osg::PIf * static_cast<float>(side) / sides;
        return Corner{
            {x - at.halfWidth * squared(std::sin(angle)), at.y, at.z - at.halfHeight * squared(std::cos(angle))},
            {},
            {color, 1.0F}};
    });
}

/// An aerofoil between the leading edges of its root and its tip.
osg::ref_ptr<osg::Node> wing(const osg::Vec3& root, float rootChord, const osg::Vec3& tip, float tipChord,
                             const osg::Vec3& color) {
    constexpr int sides = 10;
    osg::Vec3 normal = (tip - root) ^ osg::Y_AXIS;
    normal.normalize();
    return sheet(sides, 1, [&](int side, int end) {
        const float angle = 2.0F * osg::PIf * static_cast<float>(side) / sides;
        const osg::Vec3 offset = osg::Y_AXIS * (0.5F * std::cos(angle) - 0.5F) + normal * (0.03F * std::sin(angle));
        return Corner{end == 0 ? root + offset * rootChord : tip + offset * tipChord, {}, {color, 1.0F}};
    });
}

osg::ref_ptr<osg::Group> assemble(std::initializer_list<osg::ref_ptr<osg::Node>> parts) {
    osg::ref_ptr whole = new osg::Group;
    for (const osg::ref_ptr<osg::Node>& part : parts) whole->addChild(part);
    applyMaterial(*whole, 0.15F);
    return whole;
}

osg::ref_ptr<osg::Node> wheel(float x, float y, float radius) {
    const osg::ref_ptr placed =
        new osg::MatrixTransform(osg::Matrixd::rotate(osg::PI_2, osg::Z_AXIS) * osg::Matrixd::translate(x, y, radius));
    const float half = 0.36F * radius;
    placed->addChild(loft({{-half, 0, 0},
                           {-half, 0.9F * radius, 0.9F * radius},
                           {0, radius, radius},
                           {half, 0.9F * radius, 0.9F * radius},
                           {half, 0, 0}},
                          black));
    return placed;
}

} // namespace

osg::ref_ptr<osg::Group> fighter() {
    osg::ref_ptr whole = assemble(
        {loft({{0, 0.5F, 0.5F}, {1, 0.66F, 0.66F}}, black * 3.0F),
         loft({{1, 0.66F, 0.66F},
               {4, 1.0F, 0.8F},
               {8, 1.0F, 0.85F},
               {11, 0.6F, 0.62F, 0.15F},
               {13.5F, 0.36F, 0.34F},
               {15, 0, 0, -0.15F}},
              grey),
         loft({{9, 0, 0, 0.8F}, {10.3F, 0.4F, 0.5F, 0.75F}, {11.5F, 0.36F, 0.45F, 0.65F}, {12.6F, 0, 0, 0.45F}},
              black * 2.0F),
         wing({0, 5, 0.6F}, 3.8F, {0, 1.4F, 3.6F}, 1.2F, grey)});
    for (const float side : {-1.0F, 1.0F}) {
        whole->addChild(wing({0.6F * side, 8, 0}, 5.2F, {4.8F * side, 3.7F, 0}, 1.1F, grey));
        whole->addChild(wing({0.5F * side, 2.6F, 0}, 2.4F, {2.8F * side, 0.7F, -0.3F}, 0.8F, grey));
    }
    return whole;
}

osg::ref_ptr<osg::Group> airliner() {
    osg::ref_ptr whole = assemble({loft({{-22, 0.1F, 0.1F, 3.2F},
                                         {-13, 1.9F, 1.9F, 2.2F},
                                         {-10, 2, 2, 2},
                                         {11, 2, 2, 2},
                                         {14, 1.4F, 1.3F, 1.7F},
                                         {16, 0, 0, 1.4F}},
                                        white),
                                   wing({0, -14, 3.8F}, 6, {0, -19.5F, 10}, 2, {0.1F, 0.2F, 0.5F})});
    for (const float side : {-1.0F, 1.0F}) {
        whole->addChild(wing({side, 3.5F, 0.9F}, 7, {17 * side, -4.5F, 2.4F}, 1.5F, white));
        whole->addChild(wing({0.5F * side, -17, 3}, 3.6F, {6.2F * side, -20.5F, 3.5F}, 1.2F, white));
        whole->addChild(
            loft({{0, 0.4F, 0.4F}, {2, 1.1F, 1.1F}, {4.4F, 1.0F, 1.0F}, {4.2F, 0, 0}}, grey, 1.0F, 5.7F * side));
    }
    return whole;
}

osg::ref_ptr<osg::Group> helicopter() {
    osg::ref_ptr whole = assemble(
        {loft({{-8.5F, 0.1F, 0.15F, 2.1F},
               {-3, 0.4F, 0.5F, 1.8F},
               {-1.5F, 1.1F, 1.1F, 1.5F},
               {2, 1.1F, 1.05F, 1.45F},
               {3.4F, 0.7F, 0.6F, 1.1F},
               {4, 0, 0, 0.9F}},
              olive, 0.7F),
         loft({{1.6F, 0.9F, 0.6F, 1.85F}, {2.9F, 0.8F, 0.5F, 1.65F}, {3.5F, 0, 0, 1.4F}}, black * 2.0F),
         loft({{-2.2F, 0, 0, 2.5F}, {-1.2F, 0.6F, 0.45F, 2.7F}, {0.7F, 0.55F, 0.4F, 2.7F}, {1.3F, 0, 0, 2.5F}}, olive),
         block({0, 0, 3.2F}, {0.2F, 0.2F, 0.8F}, black), wing({0, -7.6F, 2.1F}, 1.0F, {0, -8.5F, 3.7F}, 0.6F, olive),
         block({-1.1F, 0.4F, 0.1F}, {0.1F, 3.8F, 0.1F}, black), block({1.1F, 0.4F, 0.1F}, {0.1F, 3.8F, 0.1F}, black)});
    for (int blade = 0; blade < 4; ++blade) {
        const osg::ref_ptr turned =
            new osg::MatrixTransform(osg::Matrixd::rotate(0.5 + osg::PI_2 * blade, osg::Z_AXIS));
        turned->addChild(wing({0, 0.2F, 3.55F}, 0.45F, {7, 0.2F, 3.8F}, 0.45F, black * 2.0F));
        whole->addChild(turned);
    }
    return whole;
}

osg::ref_ptr<osg::Group> ship() {
    return assemble({loft({{-100, 0, 0, 1},
                           {-100, 5.6F, 3.5F, 1},
                           {-75, 7, 3.8F, 1},
                           {-35, 6.8F, 4, 1.2F},
                           {-14, 3.6F, 4.6F, 1.6F},
                           {-2, 0.7F, 4.6F, 2.2F},
                           {4, 0, 0.2F, 7}},
                          grey, 0.35F),
                     block({0, -50, 8}, {11, 44, 6}, grey * 1.15F), block({0, -35, 13}, {9.5F, 11, 4}, grey * 1.15F),
                     block({0, -33, 13.8F}, {9.6F, 7.2F, 0.8F}, black), block({0, -40, 20}, {1.2F, 1.2F, 12}, grey),
                     block({0, -58, 13.5F}, {4.5F, 7, 5}, grey * 0.8F),
                     block({0, -18, 7.2F}, {3, 4, 2.4F}, grey * 1.15F)});
}

osg::ref_ptr<osg::Group> boat() {
    return assemble(
        {loft({{-7.2F, 0, 0, 0.2F},
               {-7.2F, 1.15F, 0.55F, 0.2F},
               {-3.5F, 1.25F, 0.62F, 0.3F},
               {-1.2F, 0.8F, 0.62F, 0.45F},
               {0.8F, 0, 0.05F, 1.1F}},
              {0.1F, 0.13F, 0.25F}, 0.45F),
         loft({{-5, 0, 0, 1.2F}, {-5, 0.85F, 0.55F, 1.2F}, {-3.2F, 0.85F, 0.55F, 1.25F}, {-2.2F, 0.6F, 0.05F, 1}},
              black * 2.5F, 0.35F),
         block({0, -4.1F, 1.83F}, {1.7F, 2, 0.08F}, white)});
}

osg::ref_ptr<osg::Group> car() {
    return assemble({loft({{-0.9F, 0, 0, 0.6F},
                           {-0.9F, 0.78F, 0.26F, 0.62F},
                           {0, 0.86F, 0.34F, 0.58F},
                           {2.6F, 0.86F, 0.3F, 0.54F},
                           {3.5F, 0.72F, 0.17F, 0.45F},
                           {3.55F, 0, 0, 0.45F}},
                          {0.55F, 0.07F, 0.05F}, 0.35F),
                     loft({{-0.4F, 0.6F, 0.02F, 0.88F},
                           {0.45F, 0.68F, 0.3F, 1.04F},
                           {1.4F, 0.68F, 0.3F, 1.04F},
                           {2.25F, 0.66F, 0.02F, 0.83F}},
                          black * 1.6F, 0.4F),
                     wheel(-0.78F, 0, 0.33F), wheel(0.78F, 0, 0.33F), wheel(-0.78F, 2.7F, 0.33F),
                     wheel(0.78F, 2.7F, 0.33F)});
}

osg::ref_ptr<osg::Group> cannon() {
    return assemble(
        {loft({{-2.4F, 0.075F, 0.075F},
               {-1.6F, 0.06F, 0.06F},
               {-1.58F, 0.036F, 0.036F},
               {-0.22F, 0.03F, 0.03F},
               {-0.2F, 0.05F, 0.05F},
               {0, 0.05F, 0.05F},
               {0, 0, 0}},
              black * 2.0F),
         loft({{-4.4F, 0, 0}, {-4.4F, 0.9F, 0.34F}, {-2.8F, 0.95F, 0.34F}, {-2.2F, 0.5F, 0.16F}, {-2.2F, 0, 0}}, olive,
              0.3F),
         loft({{-7, 0, 0, -1},
               {-7, 1.4F, 0.65F, -1},
               {-2.2F, 1.4F, 0.65F, -1},
               {-0.8F, 1.3F, 0.15F, -1.1F},
               {-0.8F, 0, 0, -1.1F}},
              olive, 0.25F)});
}

} // namespace scenes
