#include "workloads/Staging.h"
#include "workloads/Workload.h"

#include <cmath>

namespace workloads {

Workload makeCraters(int count, bool hasOwnNodes) {
    using namespace osgParticleLesson;
    constexpr double width = 200.0;
    constexpr double roundsPerSecond = 2000.0;
    Workload workload{new osg::Group, 1920, 1080, [](double /*time*/) {
                          return PreferredView{{0.0, -260.0, 200.0}, {}, osg::Z_AXIS, 36.0, skyColor};
                      }};
    const Terrain terrain(50, 2.0 * width,
                          [](double x, double y) { return 4.0 * std::sin(x / 25.0) * std::cos(y / 31.0); });
    workload.root->addChild(makeSun());
    workload.root->addChild(terrain.geometry());
    const osg::ref_ptr<ParticleNode> gun = loadPreset("impactearth");
    gun->setSpawnsOnly(true);
    gun->getEffect()->getEmitters().back()->set("capacity", std::max(count, 1));
    if (!hasOwnNodes && count > 0) workload.root->addChild(gun);
    Dice dice;
    for (int index = 0; index < count; ++index) {
        const osg::Vec3d place = terrain.at(dice.onSquare(width));
        if (!hasOwnNodes) {
            gun->spawnAt(index / roundsPerSecond, {place});
            continue;
        }
        const osg::ref_ptr node = new ParticleNode(gun->getEffect());
        node->setFinishedCallback(
            [root = workload.root.get()](ParticleNode& finished) { root->removeChild(finished.getParent(0)); });
        const osg::ref_ptr holder = new osg::MatrixTransform(osg::Matrixd::translate(place));
        holder->addChild(node);
        workload.root->addChild(holder);
    }
    workload.settlingTime = 6.0 + (hasOwnNodes ? 0.0 : count / roundsPerSecond);
    return workload;
}

} // namespace workloads
