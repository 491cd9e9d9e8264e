#include "makescenes/Props.h"
#include "makescenes/Scenery.h"

#include <osgParticleLesson/Surroundings.h>

#include <osg/AnimationPath>
#include <osg/MatrixTransform>

namespace scenes {
namespace {

using osgParticleLesson::Effect;
using osgParticleLesson::ParticleNode;

constexpr float trackRadius = 17.0F;

/// The lorry points along +Y.
osg::ref_ptr<osg::Node> lorry() {
    const osg::Vec3 paint(0.33F, 0.38F, 0.22F);
    const osg::Vec3 soot(0.07F, 0.065F, 0.06F);
    const osg::ref_ptr body = new osg::Group;
    body->addChild(block({0, 0, 0.85F}, {2.0F, 6.2F, 0.3F}, soot));
    body->addChild(block({0, 1.6F, 1.8F}, {2.2F, 1.5F, 1.7F}, paint));
    body->addChild(block({0, 1.75F, 2.15F}, {2.24F, 1.26F, 0.55F}, {0.1F, 0.16F, 0.2F}));
    body->addChild(block({0, 2.8F, 1.35F}, {1.9F, 1.0F, 0.8F}, paint));
    body->addChild(block({0, -1.2F, 1.3F}, {2.3F, 3.8F, 0.7F}, paint * 0.6F));
    for (const float x : {-1.0F, 1.0F}) {
        for (const float y : {2.3F, -1.0F, -2.2F}) {
            const osg::ref_ptr wheel = new osg::MatrixTransform(osg::Matrixd::rotate(osg::PI_2, osg::Y_AXIS) *
                                                                osg::Matrixd::translate(x, y, 0.55F));
            wheel->addChild(lathe({{0, -0.2F, 0.2F}, {0.55F, -0.2F, 0.05F}, {0.55F, 0.2F, 0.05F}, {0, 0.2F, 0.2F}}, 12,
                                  1.0F, 1.0F));
            body->addChild(wheel);
        }
    }
    applyMaterial(*body, 0.1F);
    return body;
}

osg::ref_ptr<osg::AnimationPath> lap() {
    constexpr int points = 72;
    constexpr double seconds = 16.0;
    osg::ref_ptr path = new osg::AnimationPath;
    for (int point = 0; point <= points; ++point) {
        const osg::Quat turn(2.0 * osg::PI * point / points, osg::Z_AXIS);
        path->insert(seconds * point / points, {turn * osg::Vec3d(trackRadius, 0, 0), turn});
    }
    return path;
}

osg::ref_ptr<osg::Node> mounted(Effect* effect, const osg::Vec3d& place, std::uint32_t seed,
                                const std::map<std::string, double>& parameters) {
    const osg::ref_ptr node = new ParticleNode(effect);
    node->setSeed(seed);
    for (const auto& [name, value] : parameters) node->setParameter(name, value);
    const osg::ref_ptr mount = new osg::MatrixTransform(osg::Matrixd::translate(place));
    mount->addChild(node);
    return mount;
}

} // namespace

osg::ref_ptr<osg::Group> lorryOnFire(Effect& fire, Effect& smoke, Effect& dust) {
    const osg::Vec3 haze(0.8F, 0.8F, 0.78F);
    osg::ref_ptr scene = new osg::Group;
    scene->addChild(sky({haze, haze, haze, {0.66F, 0.76F, 0.86F}, {0.42F, 0.6F, 0.85F}, {0.3F, 0.5F, 0.82F}}));
    scene->addChild(light(0, {-0.5F, -0.5F, 0.8F, 0.0F}, {0.7F, 0.66F, 0.6F}, {0.3F, 0.33F, 0.38F}, *scene));

    const osg::ref_ptr<osg::Node> sand = lathe({{900, 0},
                                                {300, 0},
                                                {90, 0},
                                                {trackRadius + 3, 0},
                                                {trackRadius + 1.2F, 0, 0.78F},
                                                {trackRadius, 0, 0.9F},
                                                {trackRadius - 1.2F, 0, 0.78F},
                                                {trackRadius - 3, 0},
                                                {0, 0}},
                                               48, 0.0F, 22.0F);
    applyMaterial(
        *sand, 0.0F,
        [](float u, float v) { return osg::Vec3(0.85F, 0.72F, 0.52F) * (0.78F + 0.3F * roughNoise(u, v, 6)); }, 64);
    const osg::ref_ptr fog = new osg::Fog;
    fog->setDensity(0.004F);
    fog->setColor({haze, 1.0F});
    scene->getOrCreateStateSet()->setAttributeAndModes(fog);
    scene->addChild(sand);

    // The first effect in a scene chooses the view, so the first one here is a fire that does not move.
    fire.set("eye", osg::Vec3d(2, -50, 9));
    fire.set("target", osg::Vec3d(0, 0, 6));
    fire.set("previewTime", 13.0);
    scene->addChild(mounted(&fire, {}, 1, {{"size", 0.8}}));

    const osg::ref_ptr vehicle = new osg::MatrixTransform;
    vehicle->setDataVariance(osg::Object::DYNAMIC);
    vehicle->setUpdateCallback(new osg::AnimationPathCallback(lap()));
    vehicle->addChild(lorry());
    vehicle->addChild(mounted(&fire, {0, -0.3, 1.5}, 2, {{"size", 1.9}, {"intensity", 1.3}, {"smoke", 0.8}}));
    vehicle->addChild(mounted(&fire, {0, -2.1, 1.5}, 3, {{"size", 1.6}, {"smoke", 0.8}}));
    vehicle->addChild(mounted(&smoke, {0, -1.5, 3}, 4, {{"intensity", 2.0}, {"shade", 0.2}, {"size", 0.8}}));
    vehicle->addChild(mounted(&dust, {0, -2.8, 0}, 5, {{"intensity", 0.8}, {"size", 0.7}}));
    scene->addChild(vehicle);
    osgParticleLesson::setWind(*scene, {-2.0, 3.5, 0.0});
    return scene;
}

} // namespace scenes
