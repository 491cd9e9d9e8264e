#include "manual/Host.h"
#include "support/UpdatedScene.h"

#include "collisionHeaders.inc"
#include "custom-modulesHeaders.inc"
#include "drawingHeaders.inc"
#include "embeddingHeaders.inc"
#include "gpuHeaders.inc"
#include "hostsHeaders.inc"
#include "lightHeaders.inc"
#include "marksHeaders.inc"
#include "simulatorsHeaders.inc"
#include "supplied-particlesHeaders.inc"
#include "weatherHeaders.inc"
#include "windHeaders.inc"

#include <osg/AnimationPath>

namespace tests {
namespace {

const std::string intensity = "parameter intensity 1 range 0 2";
const std::string square = still + "Size { width 4 }\n";

TEST_F(Manual, AContrailStaysBehindItsAircraft) {
    osg::MatrixTransform* const aircraft = vehicle;
#include "embedding1.inc"
    for (int second = 0; second <= 2; ++second) {
        aircraft->setMatrix(osg::Matrixd::translate(0.0, 200.0 * second, 0.0));
        viewer.frame(second);
    }
    osg::BoundingBoxd box;
    for (const Particle& particle : node->getSimulation().getParticles()) box.expandBy(particle.position);
    EXPECT_GT(box.yMax() - box.yMin(), 300.0);
    EXPECT_EQ(node->getSimulation().getWind(), osg::Vec3d(8, 0, 0));
}

class ManualAfterASeek : public Manual {
protected:
    ManualAfterASeek() {
        playTo(0.0);
#include "embedding2.inc"
        playTo(1.1);
    }

    const osg::ref_ptr<ParticleNode> node = add("Rate { }");
};

TEST_F(ManualAfterASeek, ANodePlaysOnSlowly) { EXPECT_NEAR(node->getSimulation().getTime(), 30.5, 1e-6); }

TEST_F(ManualAfterASeek, AStoppedNodeLeavesTheScene) {
#include "embedding3.inc"
    playTo(4.0);
    EXPECT_EQ(vehicle->getNumChildren(), 0U);
}

TEST_F(Manual, ANodeFollowsASharedClock) {
    const osg::ref_ptr<ParticleNode> node = add("Rate { }");
    const double sharedClock = 1012.0;
#include "embedding4.inc"
    EXPECT_EQ(node->getSimulation().getTime(), 12.0);
}

TEST_F(Manual, OneNodeSmokesBelowEachParent) {
    osg::MatrixTransform* const aircraft = vehicle;
    aircraft->setMatrix(osg::Matrixd::translate(100.0, 0.0, 0.0));
#include "embedding5.inc"
    playTo(3.0);
    for (const double x : {0.0, 50.0, 100.0})
        EXPECT_EQ(findTransmittance(*root, {x, -20.0, 2.0}, {x, 20.0, 2.0}) < 0.5, x != 50.0) << x;
}

TEST_F(Manual, ANodeHearsItsKeys) {
    const osg::ref_ptr<ParticleNode> node = add("Rate { }", intensity + "; key \"+\" add intensity 0.5");
    playTo(0.0);
#include "embedding6.inc"
    viewer.getEventQueue()->keyPress('+', 0.0);
    playTo(0.1);
    EXPECT_EQ(node->getParameter("intensity"), 1.5);
}

TEST_F(Manual, FogDimsParticles) {
    add(square);
    playTo(0.1);
    const double clear = middle().x();
#include "drawing1.inc"
    EXPECT_LT(middle().x(), 0.99 * clear);
}

TEST_F(Manual, EffectsArePrepared) {
    const osg::ref_ptr<Effect> smoke = presetNode("smoke")->getEffect();
    const osg::ref_ptr<Effect> explosion = presetNode("explosion")->getEffect();
#include "drawing2.inc"
    EXPECT_EQ(root->getNumChildren(), 2U) << "the vehicle, and what keeps the programs";
    EXPECT_EQ(middle().x(), 0.0);
}

TEST_F(Manual, StatisticsCountParticles) {
    add(square);
    playTo(0.1);
#include "drawing3.inc"
    playTo(0.5);
    double alive = 0.0;
    viewer.getViewerStats()->getAttribute(viewer.getFrameStamp()->getFrameNumber() - 1, "Particles alive", alive);
    EXPECT_EQ(alive, 1.0);
}

TEST_F(Manual, AConventionIsStated) {
#include "hosts2.inc"
    EXPECT_EQ(getConventions(*root->getStateSet()).value_or(Conventions()).projectionUniform, "projectionMatrix");
}

TEST_F(Manual, TheShaderHookCompiles) {
    const osg::ref_ptr<ParticleNode> node = add(square);
#include "hosts3.inc"
    playTo(0.1);
    EXPECT_GT(middle().x(), 0.9);
    EXPECT_EQ(toString(node->getDiagnostics()), "");
}

TEST_F(Manual, TheSunIsStated) {
    const osg::Vec3f towardsSun(1.0F, 0.0F, 0.0F);
#include "light1.inc"
    EXPECT_EQ(getSunlight(*root->getStateSet()).value_or(Sunlight()).direction, towardsSun);
}

TEST_F(Manual, FlamesGiveLight) {
    struct {
        void addPointLight(const osg::Vec3d& position, const osg::Vec3f&, float) { positions.push_back(position); }
        std::vector<osg::Vec3d> positions;
    } myRenderer;
    const osg::Vec3d eye(0.0, -50.0, 0.0);
    add(square + "PointShape { center 2 0 0 }; Light { power 12 }");
    playTo(0.1);
#include "light2.inc"
    ASSERT_EQ(myRenderer.positions.size(), 1U);
    EXPECT_NEAR(myRenderer.positions[0].x(), 2.0, 1e-3);
}

TEST_F(Manual, HitsAreListed) {
    const osg::ref_ptr<ParticleNode> node =
        add("Rate { perSecond 1000 }; BoxVelocity { velocity 0 0 -1000 }; PlaneCollider { center 0 0 -0.01 }");
    std::vector<osg::Vec3f> normals;
    const auto playSound = [&](const osg::Vec3d&, const osg::Vec3f& normal, std::uint64_t) {
        normals.push_back(normal);
    };
    const osg::ref_ptr fire = new osg::Group;
    const auto putOut = [](const osg::Node&) { ADD_FAILURE() << "a plane is no node"; };
    viewer.frame(0.0);
    struct {
        void frame() { real.frame(0.1); }
        osgViewer::Viewer& real;
    } viewer{Manual::viewer};
#include "collision1.inc"
    ASSERT_FALSE(normals.empty());
    EXPECT_EQ(normals[0], osg::Z_AXIS);
}

TEST_F(Manual, MarksLieOnASeaButNotOnALorryUntilTheyAreCleared) {
    add("sprite square; Burst { count 1 }; Lifetime { seconds 9 }; Size { width 4 }; Mark { thickness 2 }");
    vehicle->setMatrix(osg::Matrixd::rotate(osg::PI_2, osg::X_AXIS));
    const osg::ref_ptr<osg::Node> sea = wallAt(0.0F, {0, 0, 1, 0.5});
    const osg::ref_ptr<osg::Node> lorry = wallAt(-1.0F, {0, 0, 0, 1}, 1.0F);
    root->addChild(sea);
    root->addChild(lorry);
#include "marks1.inc"
    EXPECT_EQ(middle(), osg::Vec3d());
    EXPECT_EQ(pixelAt(*view.capture(0.0), 65, 50), osg::Vec3d(1, 1, 1));
#include "marks2.inc"
    EXPECT_EQ(marks.size(), 1U);
    EXPECT_EQ(pixelAt(*view.capture(0.0), 65, 50).x(), 0.0);
}

TEST_F(Manual, SmokeTakesTheWindOfItsHeight) {
    const auto smoke = add(still + "PointShape { center 0 0 50 }; Drag { linear 50 }");
#include "wind1.inc"
    playTo(1.0);
    EXPECT_TRUE(isNear(smoke->getSimulation().getParticles().at(0).velocity, {4, 4, 0}, 1e-3));
}

TEST_F(Manual, AWindFieldIsReadThroughOsgDb) {
    const std::string forecastFile = "winds/eddies.osgt";
    EXPECT_EQ(toString(loadWindField(forecastFile).diagnostics), "");
    const auto smoke = add(still + "Drag { linear 1000 }");
#include "wind2.inc"
    playTo(1.0);
    const Particle puff = smoke->getSimulation().getParticles().at(0);
    EXPECT_GT(puff.velocity.length(), 1.0);
    const osg::Vec3d inMidStep = puff.position - puff.velocity / 120.0;
    EXPECT_TRUE(isNear(puff.velocity, forecast->sample(inMidStep), 0.1));
}

TEST_F(Manual, SuppliedPuffsAreShownAndInterpolated) {
    const osg::ref_ptr<ParticleNode> node = add("sprite square");
    node->getEffect()->getEmitters()[0]->setName("plume");
    const std::vector<osg::Vec3d> positions{{0, 0, 0}};
#include "supplied-particles1.inc"
    EXPECT_TRUE(isNear(middle(), {1.0, 0.8, 0.2}, 0.01));
#include "supplied-particles2.inc"
    playTo(0.5);
    EXPECT_NEAR(node->getSimulation().getParticles().at(0).position.x(), 10.0, 0.4);
}

TEST_F(Manual, ADownpourHidesWhatIsFarBelowItsCeiling) {
#include "weather1.inc"
    playTo(0.1);
    EXPECT_NEAR(findTransmittance(*root, {0, 0, 2}, {700, 0, 2}), 0.05, 0.002);
    EXPECT_EQ(findTransmittance(*root, {0, 0, 1600}, {700, 0, 1600}), 1.0);
}

TEST_F(Manual, AParachuteSinksAtItsRate) {
#include "custom-modules1.inc"
    EXPECT_EQ(refusal, "");
    const osg::ref_ptr<Effect> effect =
        parseEmitter(still + "BoxVelocity { velocity 9 0 0 }; Parachute { sinkRate 3 }");
    EXPECT_TRUE(isNear(particlesAt(effect, 0.9).at(0).velocity, {9, 0, 0}, 1e-4));
    EXPECT_TRUE(isNear(particlesAt(effect, 5.0).at(0).velocity, {0, 0, -3}, 1e-3));
}

TEST_F(Manual, ANodeMovesToTheGpu) {
    const osg::ref_ptr<ParticleNode> node = add(square);
#include "gpu1.inc"
    playTo(0.1);
    EXPECT_GT(middle().x(), 0.9);
    EXPECT_TRUE(node->isOnGpu());
}

TEST_F(Manual, AReplayShowsTheParticlesThatWereThere) {
    const osg::ref_ptr<ParticleNode> node = add("Rate { perSecond 30*intensity }", intensity);
    double replayTime = 0.0;
#include "simulators1.inc"
    playTo(1.0);
    const std::uint64_t hash = node->getSimulation().getHash();
    node->setParameter("intensity", 2.0);
    playTo(4.0);
    replayTime = 1.0;
#include "simulators1.inc"
    EXPECT_EQ(node->getSimulation().getHash(), hash);
}

TEST_F(Manual, ALateChannelGetsTheWholeTrail) {
    const osg::ref_ptr<ParticleNode> node =
        add("space world; Rate { perSecond 20*intensity }; Lifetime { seconds 20 }", intensity);
    const double launchTime = 100.0;
    const osg::ref_ptr flightPath = new osg::AnimationPath;
    flightPath->insert(0.0, osg::Vec3d());
    flightPath->insert(20.0, osg::Vec3d(2000.0, 0.0, 0.0));
#include "simulators2.inc"
    viewer.frame(launchTime + 10.0);
    const std::vector<Particle> trail = node->getSimulation().getParticles();
    ASSERT_NEAR(static_cast<double>(trail.size()), 2 * 20 + 4 * 10, 1.0);
    EXPECT_NEAR(trail.back().position.x(), 600.0, 11.0);
}

TEST_F(Manual, AnImpactHidesWhatIsBehindIt) {
    const osg::ref_ptr<ParticleNode> impacts = add(square + "space world");
    const osg::Vec3d hitPoint(30.0, 0.0, 0.0);
    const osg::Vec3f hitNormal = osg::X_AXIS;
#include "simulators3.inc"
    playTo(0.2);
    const osg::Vec3d eye = hitPoint - osg::Y_AXIS * 20.0;
    const osg::Vec3d target = hitPoint + osg::Y_AXIS * 20.0;
#include "simulators4.inc"
    EXPECT_LT(seen, 0.05);
    EXPECT_EQ(impacts->getSimulation().getCount(), 1U);
}

const std::string hotBlueSquare = square + "Temperature { kelvin 600 }; Color { color 0 0 1 1 }";

TEST_F(Manual, SceneryIsSet) {
    osg::Node* const effects = vehicle;
    const osg::ref_ptr<osg::Node> terrainAndBuildings = wallAt(5.0F, {1, 1, 1, 1});
#include "simulators5.inc"
    EXPECT_EQ(getScenery(*effects), terrainAndBuildings);
}

TEST_F(Manual, ABudgetIsSet) {
    osg::Node* const effects = vehicle;
    const osg::ref_ptr<ParticleNode> missile = add(hotBlueSquare);
#include "simulators6.inc"
    EXPECT_EQ(getBudget(*effects).value_or(Budget()).particles, 200000.0);
}

TEST_F(Manual, ASensorSeesHeatAmongSceneryUnderABudget) {
    osg::Node* const effects = vehicle;
    const osg::ref_ptr<ParticleNode> missile = add(hotBlueSquare);
    const osg::ref_ptr<osg::Node> terrainAndBuildings = wallAt(5.0F, {1, 1, 1, 1});
    osg::Camera* const sensorCamera = viewer.getCamera();
#include "simulators5.inc"
#include "simulators6.inc"
#include "simulators7.inc"
    playTo(0.1);
    EXPECT_GT(middle().x(), 0.9) << "a blue particle is white to the sensor";
}

} // namespace
} // namespace tests
