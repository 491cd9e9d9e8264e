#include "support/Effects.h"

#include <osgParticleLesson/Scene.h>
#include <osgParticleLesson/Surroundings.h>

namespace tests {
namespace {

osg::ref_ptr<Effect> tintedEffect() {
    return parseEmitter("Rate; BoxVelocity { velocity aim.xyz }; Color { color tint.rgba }",
                        "parameter aim 0 0 1 range -9 9; parameter tint 1 1 1 1 range 0 1; seed 5");
}

template <typename Player> void expectSteeringToReadBack(Player& player) {
    EXPECT_EQ(player.getSeed(), 5U);
    EXPECT_EQ(player.getVectorParameter("aim"), osg::Vec3d(0, 0, 1));
    EXPECT_FALSE(player.getVectorParameter("tint") || player.getColorParameter("aim"));
    EXPECT_FALSE(player.getKeepsHits() || player.getPlacementFunction() || player.isStopped());
    player.setSeed(8);
    player.setVectorParameter("aim", {1, 20, 3});
    player.setColorParameter("tint", {0.1F, 0.2F, 0.3F, 0.4F});
    player.setKeepsHits(true);
    player.setPlacementFunction([](double time) { return osg::Matrixd::translate(time, 0, 0); });
    player.stop();
    EXPECT_EQ(player.getSeed(), 8U);
    EXPECT_EQ(player.getVectorParameter("aim"), osg::Vec3d(1, 9, 3));
    EXPECT_EQ(player.getColorParameter("tint"), osg::Vec4f(0.1F, 0.2F, 0.3F, 0.4F));
    EXPECT_EQ(player.getPlacementFunction()(2.0).getTrans().x(), 2.0);
    EXPECT_TRUE(player.getKeepsHits() && player.isStopped());
}

TEST(Getters, OfASimulationGiveWhatWasAccepted) {
    Simulation simulation(tintedEffect());
    const osg::Matrixd placement = osg::Matrixd::translate(1, 2, 3);
    simulation.advanceTo(1.0);
    simulation.setPlacement(placement);
    simulation.setPlacement(osg::Matrixd::scale(0, 0, 0));
    simulation.setWind({4, 5, 6});
    simulation.setWind({std::nan(""), 0, 0});
    EXPECT_EQ(simulation.getPlacement(), placement);
    EXPECT_EQ(simulation.getWind(), osg::Vec3d(4, 5, 6));
    simulation.setCollider("floor", osg::ref_ptr(osg::createTexturedQuadGeometry({}, osg::X_AXIS, osg::Y_AXIS)));
    EXPECT_TRUE(simulation.hasCollider("floor") && !simulation.hasCollider("wall"));
    expectSteeringToReadBack(simulation);
    Simulation::setMaxThreads(3);
    EXPECT_EQ(Simulation::getMaxThreads(), 3U);
    Simulation::setMaxThreads(0);
}

TEST(Getters, OfANodeGiveWhatWasAccepted) {
    const osg::ref_ptr node = new ParticleNode(tintedEffect());
    expectSteeringToReadBack(*node);
    EXPECT_FALSE(node->getFinishedCallback());
    node->setFinishedCallback([](ParticleNode& finished) { finished.setName("finished"); });
    node->getFinishedCallback()(*node);
    EXPECT_EQ(node->getName(), "finished");
    osg::ref_ptr floor = new osg::Group;
    node->setCollider("floor", floor);
    EXPECT_EQ(node->getCollider("floor").get(), floor.get());
    floor = nullptr;
    EXPECT_FALSE(node->getCollider("floor") || node->getCollider("wall"));
}

TEST(Getters, OfANodesSurroundingsTellUnsetFromSet) {
    const osg::ref_ptr node = new osg::Group;
    EXPECT_FALSE(getWind(*node) || getBudget(*node) || getScenery(*node) || getGlobe(*node));
    EXPECT_EQ(getQuality(*node), 1.0);
    const osg::ref_ptr terrain = new osg::Group;
    setWind(*node, {1, 2, 3});
    setQuality(*node, 0.25);
    setBudget(*node, {100.0, -1.0});
    setScenery(*node, terrain);
    setGlobe(*node, osg::ref_ptr(new osg::EllipsoidModel(30.0, 20.0)));
    EXPECT_EQ(getWind(*node), osg::Vec3d(1, 2, 3));
    EXPECT_EQ(getQuality(*node), 0.25);
    EXPECT_EQ(getBudget(*node).value().particles, 100.0);
    EXPECT_EQ(getBudget(*node).value().pixels, 0.0);
    EXPECT_EQ(getScenery(*node).get(), terrain.get());
    EXPECT_EQ(getGlobe(*node).value()->getRadiusPolar(), 20.0);
    setGlobe(*node, nullptr);
    EXPECT_FALSE(getGlobe(*node).value());
}

TEST(Getters, OfAnEmptyStateSetGiveNothing) {
    const osg::ref_ptr state = new osg::StateSet;
    EXPECT_FALSE(getConventions(*state) || getLight(*state) || getSunlight(*state) || getFog(*state));
    EXPECT_TRUE(getCopiesSceneColor(*state) && getCopiesSceneDepth(*state) && !getSceneDepth(*state));
    EXPECT_FALSE(getResolutionDivisor(*state) || getThermalSensor(*state));
    EXPECT_EQ(getShaderHook(*state).vertex, "");
}

TEST(Getters, OfAStateSetGiveWhatRecreatesIt) {
    const osg::ref_ptr state = new osg::StateSet;
    setConventions(*state, {true, std::nullopt, "realProjection", 2.0, 1e6, true, false, std::nullopt, 4});
    setLight(*state, {0.1F, 0.2F, 0.3F});
    setSunlight(*state, Sunlight{{0, 2, 0}, {1, 2, 3}, {4, 5, 6}, {7, 8, 9}});
    setCopiesSceneColor(*state, false);
    setSceneDepth(*state, new osg::Texture2D);
    setResolutionDivisor(*state, 4);
    setThermalSensor(*state, ThermalSensor{250.0, 500.0, 280.0, true});
    setShaderHook(*state, {"// a\nb", "c", "d"});

    const osg::ref_ptr copy = new osg::StateSet;
    setConventions(*copy, getConventions(*state).value());
    setLight(*copy, getLight(*state).value());
    setSunlight(*copy, getSunlight(*state));
    setCopiesSceneColor(*copy, getCopiesSceneColor(*state));
    setSceneDepth(*copy, const_cast<osg::Texture2D*>(getSceneDepth(*state)));
    setResolutionDivisor(*copy, getResolutionDivisor(*state).value());
    setThermalSensor(*copy, getThermalSensor(*state));
    setShaderHook(*copy, getShaderHook(*state));
    EXPECT_EQ(copy->compare(*state, true), 0);
    EXPECT_EQ(getShaderHook(*copy).vertex, "// a\nb");

    setCopiesSceneDepth(*state, true);
    setSunlight(*state, std::nullopt);
    setThermalSensor(*state, std::nullopt);
    EXPECT_TRUE(getCopiesSceneDepth(*state));
    EXPECT_FALSE(getSceneDepth(*state) || getSunlight(*state) || getThermalSensor(*state));
}

TEST(Getters, OfFogGiveEachModeBack) {
    const osg::ref_ptr state = new osg::StateSet;
    for (const osg::Fog::Mode mode : {osg::Fog::LINEAR, osg::Fog::EXP, osg::Fog::EXP2}) {
        const osg::ref_ptr fog = new osg::Fog;
        fog->setMode(mode);
        fog->setColor({0.5F, 0.6F, 0.7F, 1.0F});
        fog->setStart(100.0F);
        fog->setEnd(900.0F);
        fog->setDensity(0.02F);
        setFog(*state, fog);
        const osg::ref_ptr<osg::Fog> read = getFog(*state).value();
        EXPECT_EQ(read->getMode(), mode);
        EXPECT_EQ(read->getColor(), fog->getColor());
        if (mode != osg::Fog::LINEAR) EXPECT_FLOAT_EQ(read->getDensity(), 0.02F);
        else EXPECT_TRUE(isNear({read->getStart(), read->getEnd(), 0}, {100, 900, 0}, 1e-3));
    }
    setFog(*state, nullptr);
    EXPECT_FALSE(getFog(*state).value());
}

} // namespace
} // namespace tests
