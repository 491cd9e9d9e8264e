#include "makescenes/Scenery.h"
#include "makescenes/Vehicles.h"

#include <osg/AnimationPath>
#include <osg/MatrixTransform>

namespace scenes {
namespace {

using osgParticleLesson::ParticleNode;

constexpr double pictureTime = 70.0;

/// A path that has that place, velocity and acceleration at the picture's time. It heads along +Y, and banks by `roll`.
osg::ref_ptr<osg::MatrixTransform> flying(const osg::Vec3d& place, const osg::Vec3d& velocity,
                                          const osg::Vec3d& acceleration = {}, double roll = 0.0) {
    const osg::ref_ptr path = new osg::AnimationPath;
    path->setLoopMode(osg::AnimationPath::NO_LOOPING);
    for (int point = 0; point <= 10 * pictureTime; ++point) {
        const double time = 0.1 * point - pictureTime;
        const osg::Vec3d way = velocity + acceleration * time;
        const osg::Quat attitude(roll, osg::Y_AXIS, std::atan2(way.z(), std::hypot(way.x(), way.y())), osg::X_AXIS,
                                 std::atan2(-way.x(), way.y()), osg::Z_AXIS);
        path->insert(0.1 * point, {place + velocity * time + acceleration * (0.5 * time * time), attitude});
    }
    osg::ref_ptr mover = new osg::MatrixTransform;
    mover->setUpdateCallback(new osg::AnimationPathCallback(path));
    return mover;
}

} // namespace

osg::ref_ptr<osg::Group>
showcase(const std::function<osg::ref_ptr<osgParticleLesson::Effect>(const std::string&)>& load) {
    osg::ref_ptr scene = new osg::Group;
    const auto add = [&](osg::Group& parent, const std::string& preset, const osg::Vec3d& place, double age,
                         double size = 0.0) {
        const osg::ref_ptr node = new ParticleNode(load(preset));
        node->setStartTime(pictureTime - age);
        if (size > 0.0) node->setParameter("size", size);
        const osg::ref_ptr holder = new osg::MatrixTransform(osg::Matrixd::translate(place));
        holder->addChild(node);
        parent.addChild(holder);
    };
    const auto launch = [&](const osg::ref_ptr<osg::MatrixTransform>& mover, osg::Node* model) -> osg::Group& {
        if (model) mover->addChild(model);
        scene->addChild(mover);
        return *mover;
    };
    add(*scene, "poolfire", {-215, 520, 0}, 70.0, 34.0);
    add(*scene, "explosion", {62, 215, 0}, 1.15, 2.4);
    add(*scene, "explosion", {170, 420, 0}, 6.0, 2.5);
    add(*scene, "wildfire", {-48, 250, 0}, 30.0);
    add(*scene, "airburst", {150, 520, 235}, 0.25, 1.6);
    add(*scene, "airburst", {235, 560, 200}, 3.0, 1.6);

    osg::Group& leader = launch(flying({-2, 52, 36}, {75, 55, 12}, {-4, 6, 3}, -0.7), fighter());
    add(leader, "exhaust", {}, 2.0);
    for (const double side : {-4.8, 4.8}) add(leader, "wingvortex", {side, 2.6, 0}, 2.0);
    add(launch(flying({10, 380, 190}, {70, 10, 8}), fighter()), "flares", {}, 2.0, 1.3);
    add(launch(flying({255, 400, 95}, {95, -45, -32}, {3, 0, -3}, 0.9), fighter()), "smoketrail", {0, 3, 0}, 12.0, 1.5);
    add(launch(flying({95, 470, 215}, {-95, 10, 60}, {-32, 0, -8}), nullptr), "missile", {}, 3.0, 1.5);
    add(launch(flying({5000, 13000, 7400}, {240, 40, 0}), nullptr), "contrail", {}, 70.0);
    return scene;
}

} // namespace scenes
