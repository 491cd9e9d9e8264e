#include "makescenes/Props.h"
#include "makescenes/Scenery.h"
#include "makescenes/Vehicles.h"

#include <osgParticleLesson/Surroundings.h>

#include <osg/MatrixTransform>

namespace scenes {
namespace {

osg::ref_ptr<osg::Node> placed(const osg::ref_ptr<osg::Node>& node, const osg::Matrixd& matrix) {
    const osg::ref_ptr holder = new osg::MatrixTransform(matrix);
    holder->addChild(node);
    return holder;
}

osg::Matrixd at(double x, double y, double z) { return osg::Matrixd::translate(x, y, z); }

/// It is the same all along, so it can travel with the car.
osg::ref_ptr<osg::Node> road(float shade) {
    const osg::ref_ptr whole = new osg::Group;
    whole->addChild(block({-1.7F, 0, -0.04F}, {7.6F, 3000, 0.1F}, {shade, shade, 1.05F * shade}));
    for (const float x : {-5.2F, 1.8F})
        whole->addChild(block({x, 0, -0.03F}, {0.14F, 3000, 0.1F}, {0.7F, 0.7F, 0.68F}));
    applyMaterial(*whole, 0.0F);
    return whole;
}

osg::ref_ptr<osg::Node> plate() {
    osg::ref_ptr<osg::Node> steel = block({}, {3, 2, 0.12F}, {0.27F, 0.29F, 0.27F});
    applyMaterial(*steel, 0.1F);
    return steel;
}

/// Rounds that left the gun a little earlier than the last, as it was swung down and to the right.
std::vector<osg::Matrixd> burst(const osg::Matrixd& aim) {
    std::vector<osg::Matrixd> rounds(9);
    for (int round = 0; round < 9; ++round)
        rounds[round] = aim * at(0, 45.0 * round, 0) *
                        osg::Matrixd::rotate(0.028 * round + 0.012 * std::sin(2.4 * round), osg::X_AXIS) *
                        osg::Matrixd::rotate(0.02 * round + 0.015 * std::sin(5.3 * round), osg::Z_AXIS);
    return rounds;
}

struct Setting {
    osg::ref_ptr<osg::Node> vehicle;
    std::vector<osg::Matrixd> mounts{osg::Matrixd()};
    osg::ref_ptr<osg::Node> ground{};
};

Setting settingOf(const std::string& name) {
    const osg::Matrixd forwards = osg::Matrixd::rotate(-osg::PI_2, osg::X_AXIS);
    const std::vector<osg::Matrixd> wheels{at(-0.78, 0, 0), at(0.78, 0, 0)};
    if (name == "exhaust") return {fighter()};
    if (name == "flares") return {fighter(), {at(0, 2, -0.8)}};
    if (name == "smoketrail") return {fighter(), {at(1, 3.5, 0.3)}};
    if (name == "wingvortex") return {fighter(), {at(-4.8, 2.6, 0), at(4.8, 2.6, 0)}};
    if (name == "contrail") return {airliner()};
    if (name == "missile") return {placed(rocket(), at(0, 3.5, 0) * osg::Matrixd::scale(0.33, 0.45, 0.33))};
    if (name == "rotorwash") return {placed(helicopter(), at(0, 0, 6))};
    if (name == "bowspray") return {boat()};
    if (name == "shipwake") return {ship()};
    if (name == "muzzleflash") return {cannon(), {forwards}};
    if (name == "tracer") return {cannon(), burst(forwards)};
    if (name == "tyresmoke") return {car(), wheels, road(0.24F)};
    if (name == "roadspray") return {car(), {wheels[0], wheels[1], at(-0.78, 2.7, 0), at(0.78, 2.7, 0)}, road(0.1F)};
    if (name == "wheeldust") return {car(), wheels};
    if (name == "tailpipe") return {placed(cannon(), at(0.9, 6.6, -0.1))};
    if (name == "impactmetal") return {nullptr, {at(0, 0, 0.06)}, plate()};
    return {};
}

} // namespace

osg::ref_ptr<osg::Group> presetInItsSetting(const std::string& name, osgParticleLesson::Effect& effect) {
    const Setting setting = settingOf(name);
    osg::ref_ptr scene = new osg::Group;
    if (setting.ground) scene->addChild(setting.ground);
    if (setting.vehicle) {
        osgParticleLesson::setTakesMarks(*setting.vehicle->getOrCreateStateSet(), false);
        setting.vehicle->getStateSet()->setMode(GL_NORMALIZE, osg::StateAttribute::ON);
        scene->addChild(setting.vehicle);
    }
    for (const osg::Matrixd& mount : setting.mounts)
        scene->addChild(placed(new osgParticleLesson::ParticleNode(&effect), mount));
    return scene;
}

} // namespace scenes
