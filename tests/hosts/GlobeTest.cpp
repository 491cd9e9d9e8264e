#include "pictures/Hosted.h"
#include "support/UpdatedScene.h"

#include <osg/CoordinateSystemNode>
#include <osg/LightSource>
#include <osgDB/ReadFile>

namespace tests {
namespace {

ON_BOTH_BACK_ENDS(Globes);

osg::Matrixd groundAt(double latitude, double height = 0.0) {
    osg::Matrixd ground;
    osg::ref_ptr(new osg::EllipsoidModel)
        ->computeLocalToWorldTransformFromLatLongHeight(osg::DegreesToRadians(latitude), 0.4, height, ground);
    return ground;
}

osg::Vec3d zenithOf(const osg::Matrixd& ground) { return osg::Matrixd::transform3x3(osg::Z_AXIS, ground); }

/// One particle that rises for a second, at any moment.
struct Riser : Hosted {
    Riser(Backend backend, bool findsGlobe = true)
        : Hosted(nodeOf("space world; capacity 1; Burst { count 1 }; Lifetime { seconds 9 }; Acceleration { "
                        "acceleration 0 0 2 }"),
                 backend) {
        if (!findsGlobe) node->getEffect()->set("findsGlobe", false);
    }

    osg::Vec3d upAt(const osg::Matrixd& place) {
        mover->setMatrix(place);
        viewer().frame(0.0);
        node->seek(1.0);
        viewer().frame(0.0);
        return particles().at(0).position - place.getTrans();
    }
};

TEST_P(Globes, GiveEachSpawnTheUpOfItsOwnPlace) {
    for (const std::string space : {"world", "local"}) {
        Hosted view(nodeOf("space " + space +
                           "; Burst { count 1 }; Lifetime { seconds 9 }; Acceleration { acceleration 0 0 -8 }"),
                    GetParam());
        const std::array grounds{groundAt(-30), groundAt(45), groundAt(46)};
        view.node->setSpawnsOnly(true);
        view.viewer().frame(0.0);
        for (const osg::Matrixd& ground : grounds) view.node->spawn({ground.getTrans(), zenithOf(ground)});
        for (int frame = 1; frame <= 10; ++frame) view.viewer().frame(frame / 10.0);
        std::vector<Particle> particles = view.particles();
        ASSERT_EQ(particles.size(), grounds.size());
        std::sort(particles.begin(), particles.end(),
                  [](const Particle& one, const Particle& other) { return one.position.z() < other.position.z(); });
        for (std::size_t index = 0; index < grounds.size(); ++index)
            EXPECT_TRUE(isNear(particles[index].velocity, zenithOf(grounds[index]) * -8.0 * particles[index].age, 0.01))
                << space << " " << index;
    }
}

TEST_P(Globes, LetTheClodsOfImpactsFallStraightDown) {
    Hosted view(presetNode("impactearth"), GetParam());
    const osg::Matrixd ground = groundAt(45);
    view.node->setSpawnsOnly(true);
    view.viewer().frame(0.0);
    for (int index = 0; index < 50; ++index) view.node->spawn({ground.getTrans(), zenithOf(ground)});
    for (int frame = 1; frame <= 8; ++frame) view.viewer().frame(frame / 10.0);
    std::vector<Particle> clods = view.particles();
    clods.erase(std::remove_if(clods.begin(), clods.end(), [](const Particle& each) { return each.emitter != 3; }),
                clods.end());
    ASSERT_GT(clods.size(), 500U);
    const osg::Vec3d middle = momentsOf(clods).mean * osg::Matrixd::inverse(ground);
    EXPECT_LT(std::hypot(middle.x(), middle.y()), 0.15);
}

TEST_P(Globes, AreGuessedByTheStatedRuleAndThenKept) {
    const auto unturned = [](const osg::Matrixd& ground) { return osg::Matrixd::translate(ground.getTrans()); };
    const auto tilted = [](double degrees) {
        return osg::Matrixd::rotate(osg::DegreesToRadians(degrees), osg::X_AXIS) * groundAt(0.1);
    };
    const std::vector<std::pair<osg::Matrixd, osg::Vec3d>> cases{
        {groundAt(45), zenithOf(groundAt(45))},
        {unturned(groundAt(-45)), zenithOf(groundAt(-45))},
        {unturned(groundAt(0.19)), zenithOf(groundAt(0.19))},
        {groundAt(-90, 99e3), -osg::Z_AXIS},
        {tilted(4.5), zenithOf(groundAt(0.1))},
        {tilted(5.5), osg::Z_AXIS},
        {unturned(groundAt(0.17)), osg::Z_AXIS},
        {groundAt(30, 101e3), osg::Z_AXIS},
        {groundAt(30, -101e3), osg::Z_AXIS},
        {osg::Matrixd::translate(500000, 6358000, 8000), osg::Z_AXIS}};
    for (const auto& [place, up] : cases)
        EXPECT_TRUE(isNear(Riser(GetParam()).upAt(place), up, 1e-3)) << place.getTrans().z();

    Riser flier(GetParam());
    flier.upAt(groundAt(10));
    EXPECT_TRUE(isNear(flier.upAt(unturned(groundAt(0))), zenithOf(groundAt(0)), 1e-3));
    EXPECT_TRUE(isNear(Riser(GetParam(), false).upAt(groundAt(45)), osg::Z_AXIS, 1e-3));
}

TEST_P(Globes, ACallOrOsgEarthsDefineDecidesForAnyEffect) {
    const osg::Matrixd ground = groundAt(-20);
    for (const bool findsGlobe : {false, true}) {
        Riser host(GetParam(), findsGlobe);
        host.root->getOrCreateStateSet()->setDefine("OE_IS_GEOCENTRIC");
        EXPECT_TRUE(isNear(host.upAt(ground), zenithOf(ground), 1e-3));
        setGlobe(*host.root, nullptr);
        EXPECT_TRUE(isNear(host.upAt(ground), osg::Z_AXIS, 1e-3));
        setGlobe(*host.root, osg::ref_ptr(new osg::EllipsoidModel(1737e3, 1737e3)));
        EXPECT_TRUE(isNear(host.upAt(osg::Matrixd::translate(0, -1737e3, 0)), -osg::Y_AXIS, 1e-3));
    }
}

TEST_P(Globes, HideTheSunBelowTheHorizonOfTheNodeAndNotOfTheEye) {
    for (const osg::ref_ptr<Effect>& effect : everyPrimitive("lighting 1")) {
        Hosted host(new ParticleNode(effect), GetParam());
        const osg::ref_ptr source = new osg::LightSource;
        source->getLight()->setAmbient({0.02F, 0.02F, 0.02F, 1});
        source->getLight()->setDiffuse({1, 1, 1, 1});
        const auto lightAt = [&](double elevation, double height = 0.0) {
            const osg::Matrixd ground = groundAt(-40, height);
            const double angle = osg::DegreesToRadians(elevation);
            source->getLight()->setPosition(
                {osg::Matrixd::transform3x3(osg::Vec3d(0, -std::cos(angle), std::sin(angle)), ground), 0.0F});
            host.mover->setMatrix(ground);
            host.viewer().getCamera()->setViewMatrix(
                osg::Matrixd::inverse(ground) *
                osg::Matrixd::lookAt(osg::Vec3d(0, -50, -5), osg::Vec3d(), osg::Vec3d(0, 0, 1)));
            return host.middle().x();
        };
        EXPECT_GT(lightAt(-30), 0.5) << "a headlight never sets";
        host.root->addChild(source);
        EXPECT_GT(lightAt(10), 0.5);
        EXPECT_LT(lightAt(-2), 0.21);
        EXPECT_GT(lightAt(-2, 50e3), 0.5);
    }
}

TEST_P(Globes, HideTheSunBelowACoordinateSystemNodeEvenWithNoGuessing) {
    const osg::ref_ptr globe = new osg::CoordinateSystemNode;
    globe->setEllipsoidModel(new osg::EllipsoidModel);
    Hosted host(nodeOf(still + "Size { width 4 }; lighting 1", "findsGlobe false"), GetParam(), Profile::Compatibility,
                globe);
    const osg::Matrixd ground = groundAt(-40);
    const osg::ref_ptr sun = new osg::LightSource;
    globe->addChild(sun);
    host.mover->setMatrix(ground);
    host.viewer().getCamera()->setViewMatrix(osg::Matrixd::inverse(ground) *
                                             osg::Matrixd::lookAt(osg::Y_AXIS * -50.0F, osg::Vec3f(), osg::Z_AXIS));
    sun->getLight()->setPosition({zenithOf(ground), 0.0F});
    EXPECT_GT(host.middle().x(), 0.5);
    sun->getLight()->setPosition({-zenithOf(ground), 0.0F});
    EXPECT_LT(host.middle().x(), 0.26);
}

TEST(PresetNodes, AreInstalledAndStandUprightSouthOfTheEquator) {
    int count = 0;
    for (const auto& entry : std::filesystem::directory_iterator(BUILD_DIR "/share/osgParticleLesson/nodes")) {
        // Some hosts ask only the first reader of an extension.
        const osg::ref_ptr<osg::Node> loaded =
            osgDB::Registry::instance()->getReaderWriterForExtension("osgt")->readNode(entry.path().string()).getNode();
        auto* const node = dynamic_cast<ParticleNode*>(loaded.get());
        ASSERT_TRUE(node) << entry.path();
        const osg::ref_ptr<Effect> preset = loadEffect(SOURCE_DIR "/data/effects/" + entry.path().filename().string());
        EXPECT_EQ(hashAt(node->getEffect(), 0.5), hashAt(preset, 0.5));
        EXPECT_EQ(node->getName(), preset->getName());
        ++count;
        if (node->getName() != "Smoke") continue;
        Hosted host(node, Backend::Cpu);
        host.mover->setMatrix(groundAt(-45));
        host.viewer().frame(0.0);
        host.viewer().frame(12.0);
        const osg::Vec3d middle = momentsOf(host.particles()).mean * osg::Matrixd::inverse(groundAt(-45));
        EXPECT_GT(middle.z(), 8.0);
        EXPECT_LT(std::hypot(middle.x(), middle.y()), 2.0);
    }
    EXPECT_GE(count, 10);
}

} // namespace
} // namespace tests
