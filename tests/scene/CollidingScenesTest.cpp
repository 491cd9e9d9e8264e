#include "pictures/Pictures.h"
#include "support/Meshes.h"

#include <osg/MatrixTransform>
#include <osgDB/ReadFile>

#include <array>

namespace tests {
namespace {

TEST(Splash, TheFirstHitOnTheCrateStopsTheEmitter) {
    using Row = std::array<double, 3>;
    for (const auto& [speed, firstHit, births] : {Row{15, 3.25, 975}, Row{150, 0.66, 200}}) {
        const osg::ref_ptr<osg::Node> scene = osgDB::readRefNodeFile(dataPath("scenes/splash.osgt"));
        const osg::ref_ptr<ParticleNode> node = findParticleNodes(*scene).at(0);
        node->setParameter("speed", speed);
        node->setKeepsHits(true);
        Offscreen view(16, 16);
        view.show(scene);
        std::vector<Hit> hits;
        for (int frame = 0; frame <= 80; ++frame) {
            view.viewer().frame(frame * 0.05);
            const Simulation& simulation = node->getSimulation();
            if (hits.empty() && !simulation.getHits().empty()) {
                const Particle first = simulation.getParticles()[0];
                EXPECT_NEAR(first.velocity.z(), (speed + 9.81 * first.age) * 0.8 / 3.0, 1e-3);
            }
            hits.insert(hits.end(), simulation.getHits().begin(), simulation.getHits().end());
        }
        ASSERT_FALSE(hits.empty());
        EXPECT_NEAR(hits[0].time, firstHit, 0.01);
        EXPECT_NEAR(node->getSimulation().getBornCount(), births, 5);
        for (const Hit& hit : hits) ASSERT_NEAR(hit.position.z(), -0.5, 1e-3);
        EXPECT_EQ(toString(node->getDiagnostics()), "");
    }
}

TEST(Scenes, HoldTheSameEffectsAsTheFilesTheyAreMadeFrom) {
    for (const std::string name : {"snow.osgt", "fountain.osgt"})
        EXPECT_EQ(
            hashAt(findParticleNodes(*osgDB::readRefNodeFile(dataPath("scenes/" + name))).at(0)->getEffect(), 1.0),
            hashAt(loadEffect(dataPath("effects/" + name)), 1.0))
            << "run ./dev scenes";
}

TEST(Colliders, AreFoundByNameFollowTheirTransformAndCountInAnEarlySeek) {
    const osg::ref_ptr<ParticleNode> node =
        nodeOf("Burst { count 1 }; Lifetime { seconds 99 }; Acceleration; MeshCollider { node lift; bounce 0 }");
    const osg::ref_ptr lift = new osg::MatrixTransform(osg::Matrixd::translate(0, 0, -2));
    lift->setName("lift");
    lift->addChild(terrain(1, 2.0F));
    const osg::ref_ptr scene = new osg::Group;
    scene->addChild(node);
    scene->addChild(lift);
    node->seek(5.0);
    FlatView view(scene);
    const auto heightAt = [&](double time) {
        view.viewer().frame(time);
        return node->getSimulation().getParticles()[0].position.z();
    };
    EXPECT_NEAR(heightAt(0.0), -2.0, 1e-3);
    lift->setMatrix(osg::Matrixd::translate(0, 0, 1));
    EXPECT_NEAR(heightAt(1.0), 1.0, 1e-3);

    const osg::ref_ptr<osg::Geometry> lower = terrain(1, 2.0F, [](float, float) { return -4.0F; });
    node->setCollider("lift", lower);
    EXPECT_NEAR(heightAt(4.0), -4.0, 1e-3);
}

TEST(Colliders, OneThatIsMissingIsReportedAndFoundWhenItArrives) {
    const osg::ref_ptr<ParticleNode> node = nodeOf("Rate; MeshCollider { node late }");
    const osg::ref_ptr scene = new osg::Group;
    scene->addChild(node);
    FlatView view(scene);
    view.viewer().frame(0.0);
    EXPECT_THAT(toString(node->getDiagnostics()), HasSubstr("collider 'late': no node has that name"));
    scene->addChild(terrain(1, 1.0F));
    scene->getChild(1)->setName("late");
    for (int frame = 0; frame < 62; ++frame) view.viewer().frame(0.0);
    EXPECT_EQ(toString(node->getDiagnostics()), "");
    const osg::ref_ptr kept = scene->getChild(1);
    scene->removeChild(kept);
    view.viewer().frame(0.0);
    EXPECT_THAT(toString(node->getDiagnostics()), HasSubstr("collider 'late'"));
}

TEST(Colliders, AFrameBetweenStepsStopsShortOfThem) {
    FlatView view(nodeOf("sprite square; Burst { count 1 }; Lifetime { seconds 9 }; Size { width 1 }; BoxVelocity { "
                         "velocity 4 0 0 }; PlaneCollider { center 2 0 0; normal -1 0 0 }",
                         "step 1"));
    view.capture(0.0);
    EXPECT_NEAR(Light(*view.capture(0.9)).center.x(), 70.0, 0.01);
}

} // namespace
} // namespace tests
