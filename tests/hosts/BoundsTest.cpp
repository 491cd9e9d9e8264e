#include "pictures/Hosted.h"
#include "support/UpdatedScene.h"

namespace tests {
namespace {

ON_BOTH_BACK_ENDS(Bounds);

/// Expects the node's bound to hold all its sprites. Returns its radius over that of their positions' box.
double loosenessOf(const ParticleNode& node, const std::vector<Particle>& particles) {
    const osg::BoundingSphere& bound = node.getBound();
    osg::BoundingBoxd box;
    for (const Particle& particle : particles) {
        box.expandBy(particle.position);
        EXPECT_LE((particle.position - bound.center()).length() + particle.size / 2, bound.radius());
    }
    return bound.radius() / box.radius();
}

TEST_P(Bounds, OfAColumnOfSmokeFollowItsSize) {
    for (const double size : {1.0, 0.2}) {
        Hosted view(presetNode("smoke"), GetParam());
        view.node->setParameter("size", size);
        view.lookAt({0, 0, 500});
        view.node->advance(14.0);
        for (int frame = 0; frame < 30; ++frame) view.viewer().frame(frame / 30.0);

        // The dead stay in the bound until their long step ends, so one frame could be an outlier.
        double mean = 0.0;
        for (int frame = 30; frame < 45; ++frame) {
            view.viewer().frame(frame / 30.0);
            mean += loosenessOf(*view.node, view.particles()) / 15.0;
        }

        // The GPU's particles are known only some frames late.
        EXPECT_LT(mean, GetParam() == Backend::Cpu ? 2.0 : 3.0) << size;
    }
}

TEST(Bound, HoldsAllOfARoundSpriteHoweverItIsTurned) {
    for (const std::string sprite : {"billow", "wisp", "blaze", "square"})
        for (int cell = 0; cell < 32; cell += 3) {
            Hosted view(nodeOf("sprite " + sprite + "; Burst { count 1 }; Lifetime { seconds 9 }; Size { width 10 }\n" +
                               "Spin { angle 45 }; Flipbook { perSecond 10 }"),
                        Backend::Cpu);
            view.node->seek(0.05 + cell / 10.0);
            view.setView({{0.0, -1000.0, 0.0}, {}, osg::Z_AXIS, osg::RadiansToDegrees(0.016)});
            const osg::ref_ptr<osg::Image> picture = view.capture(0.0);
            const double reach = view.node->getChild(0)->asDrawable()->getBoundingBox().zMax() / 16.0 * picture->t();
            EXPECT_LT(reach, (sprite == "square" ? 0.5 : 0.36) * picture->t());
            for (int y = 0; y < picture->t(); ++y)
                for (int x = 0; x < picture->s(); ++x)
                    if (std::hypot(x + 0.5 - picture->s() / 2.0, y + 0.5 - picture->t() / 2.0) > reach)
                        ASSERT_EQ(pixelAt(*picture, x, y), pixelAt(*picture, 0, 0)) << sprite << " " << cell;
        }
}

TEST(Bound, HoldsOldParticlesAfterAParameterFallsAndShrinksOnceTheyHaveDied) {
    UpdatedScene scene;
    const osg::ref_ptr<ParticleNode> smoke = presetNode("smoke");
    scene.add(smoke);
    const auto looseness = [&](double /*time*/ = 0.0) {
        return loosenessOf(*smoke, smoke->getSimulation().getParticles());
    };
    // The largest smoke lives for 34 s.
    for (const double size : {8.0, 0.1, 3.0, 1.0}) {
        smoke->setParameter("size", size);
        scene.play(2.0 * 35.0, looseness, 2.0);
        EXPECT_LT(looseness(), 2.0) << size;
    }
}

TEST(Bound, OfASleeperHoldsTheCloudThatItsParametersGive) {
    Hosted view(nodeOf("sprite square; Rate { perSecond 30 }; Lifetime { seconds 2 }; Size { width 2 }\n"
                       "BoxVelocity { velocity 0 0 speed }",
                       "parameter speed 1 range 1 50"),
                Backend::Cpu);
    view.node->setSleepsWhileUnseen(true);
    view.node->setParameter("speed", 30.0);
    view.lookAt({500, 0, 0});
    for (int frame = 0; frame < 50; ++frame) view.viewer().frame(frame / 10.0);
    EXPECT_LT(view.node->getSimulation().getTime(), 3.0);
    view.lookAt({0, 0, 50});
    EXPECT_GT(view.middle(5.0).x(), 0.5);
}

} // namespace
} // namespace tests
