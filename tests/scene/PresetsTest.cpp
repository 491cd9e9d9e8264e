#include "pictures/Pictures.h"

#include <osgParticleLesson/Scene.h>

#include <osgDB/ReadFile>

namespace tests {

namespace {

TEST(Rain, SplashesWhereItLands) {
    const osg::ref_ptr<Effect> rain = loadEffect(dataPath("effects/rain.osgt"));
    Simulation simulation(rain);
    simulation.setParameter("ground", -2.0);
    simulation.advanceTo(0.5);
    int ripples = 0;
    for (const Particle& each : simulation.getParticles()) {
        if (rain->getEmitters()[each.emitter]->getName() != "ripples") continue;
        ASSERT_NEAR(each.position.z(), -2.0, 0.02);
        ++ripples;
    }
    EXPECT_NEAR(ripples, 1500 * 0.275, 40);
}

TEST(Lorry, MovesAndItsSmokeTrailsInTheWind) {
    const osg::ref_ptr<osg::Node> scene = osgDB::readRefNodeFile(dataPath("scenes/lorry.osgt"));
    Offscreen view(32, 24);
    view.show(scene);
    view.viewer().frame(0.0);
    osg::ref_ptr<ParticleNode> plume;
    for (const osg::ref_ptr<ParticleNode>& node : findParticleNodes(*scene))
        if (node->getEffect()->getName() == "Smoke") plume = node;
    ASSERT_TRUE(plume);
    const osg::Vec3d start = plume->getWorldMatrices().at(0).getTrans();
    for (int frame = 1; frame <= 12; ++frame) view.viewer().frame(frame * 0.25);
    const osg::Vec3d end = plume->getWorldMatrices().at(0).getTrans();
    EXPECT_GT((end - start).length(), 10.0);
    const std::vector<Particle> smoke = plume->getSimulation().getParticles();
    EXPECT_GT((smoke.at(0).position - end).length(), 5.0);
    EXPECT_GT(std::hypot(smoke.at(0).velocity.x(), smoke.at(0).velocity.y()), 1.0);
}

} // namespace

} // namespace tests
