// What a hit says of the surface that it struck, and what children take from it.

#include "pictures/Hosted.h"
#include "support/Meshes.h"

#include <osgParticleLesson/Scene.h>

#include <osgDB/ReadFile>
#include <osgDB/WriteFile>

namespace tests {
namespace {

ON_BOTH_BACK_ENDS(Strikes);

TEST_P(Strikes, AHitNamesItsColliderAndTheCopyOfAModelThatItStruck) {
    for (const bool hasCompute : {true, false}) {
        Hosted host(nodeOf("space world; capacity 60; sorted false; Burst { count 60 }; LineShape { from -9 0 2; to 9 "
                           "0 2 }; BoxVelocity { velocity 0 0 -20 }\n"
                           "GroundCollider { response kill }; MeshCollider { node roof; response kill }; PlaneCollider "
                           "floor { center 0 0 -1; response kill }"),
                    GetParam());
        if (!hasCompute) withoutCompute(host);
        const osg::ref_ptr<osg::Geometry> model = terrain(1, 4.0F);
        const osg::ref_ptr town = new osg::Group;
        const osg::ref_ptr roof = new osg::Group;
        roof->setName("roof");
        std::vector<osg::ref_ptr<osg::MatrixTransform>> fires;
        for (const double x : {-6.0, -2.0, 2.0}) {
            (x < 0.0 ? town : roof)
                ->addChild(fires.emplace_back(new osg::MatrixTransform(osg::Matrixd::translate(x, 0, 0))));
            fires.back()->addChild(model);
        }
        host.root->addChild(town);
        host.root->addChild(roof);
        setScenery(*host.root, town);
        host.node->setKeepsHits(true);
        int count = 0;
        for (int frame = 0; frame < 30; ++frame) {
            host.capture(frame / 60.0);
            for (const Hit& hit : host.node->getSimulation().getHits()) {
                ++count;
                const int fire = static_cast<int>(std::floor(hit.position.x() / 4.0)) + 2;
                for (int index = 0; index < 3; ++index)
                    EXPECT_EQ(hit.struck(*fires[index]), index == fire) << hit.position.x();
                EXPECT_EQ(hit.module, fire < 0 || fire > 2 ? 5U : fire == 2 ? 4U : 3U);
                EXPECT_EQ(hit.collider, fire < 0 || fire > 2 ? "floor" : fire == 2 ? "roof" : "");
                EXPECT_EQ(hit.path.size(), fire < 0 || fire > 2 ? 0U : 3U);
            }
        }
        EXPECT_EQ(count, 60);
    }
}

TEST_P(Strikes, ChildrenOfACollisionAreTurnedToTheNormal) {
    for (const osg::Vec3d& normal :
         {osg::Vec3d(0.6, 0.0, 0.8), osg::Vec3d(0.0, -1.0, 0.0), osg::Vec3d(0.0, 0.0, -1.0)}) {
        for (const char* const spaces : {"local local", "world world", "local world", "world local"}) {
            const std::string along = Value(normal).toString();
            Hosted host(new ParticleNode(parseEffect(
                            "emitter a { space " + std::string(spaces, 5) +
                            "; Burst { count 1 }; PointShape { center " + along + " }; BoxVelocity { velocity " +
                            Value(normal * -10.0).toString() + " }\nPlaneCollider { normal " + along +
                            "; response kill }; OnCollision { do emit; target b; turnsChildren true } }\n"
                            "emitter b { space " +
                            (spaces + 6) + "; BoxVelocity { velocity 0 0 3 } }")),
                        GetParam());
            host.mover->setMatrix(osg::Matrixd::rotate(0.5, osg::Y_AXIS));
            host.capture(0.0);
            host.capture(0.3);
            const std::vector<Particle> children = host.particles();
            ASSERT_EQ(children.size(), 1U);
            EXPECT_TRUE(isNear(children[0].velocity,
                               spaces[6] == 'w' ? normal * 3.0 * host.mover->getMatrix() : normal * 3.0, 1e-3))
                << spaces;
        }
    }
}

TEST(Strike, DropsMarkTheWallThatTheyStrikeAndTheSceneSavesWithoutTheMarks) {
    Hosted host(new ParticleNode(parseEffect(
                    "emitter a { visible false; Burst { count 1 }; PointShape { center 0 -2 0 }; BoxVelocity { "
                    "velocity 0 20 0 }\n"
                    "GroundCollider { response kill }; OnCollision { do emit; target b; turnsChildren true } }\n"
                    "emitter b { sprite square; Lifetime { seconds 60 }; Size { width 2 }; Mark { } }")),
                Backend::Auto);
    host.root->addChild(wallAt(0.0F, {0, 0, 0, 1}));
    setScenery(*host.root, host.root->getChild(1));
    host.capture(0.0);
    EXPECT_NEAR(Light(*host.capture(0.3)).total, 1200.0, 5.0);

    const TemporaryFolder folder;
    for (const char* name : {"scene.osgt", "scene.osgb"}) {
        ASSERT_TRUE(osgDB::writeNodeFile(*host.root, folder / name));
        const osg::ref_ptr<osg::Node> loaded = osgDB::readRefNodeFile(folder / name);
        ASSERT_TRUE(loaded);
        EXPECT_FALSE(loaded->getCullCallback());
        EXPECT_EQ(findParticleNodes(*loaded).size(), 1U);
    }
    host.node->setBackend(Backend::Gpu);
    EXPECT_THAT(toString(host.node->getDiagnostics()), HasSubstr("its triggers decide where it leaves marks"));
}

} // namespace
} // namespace tests
