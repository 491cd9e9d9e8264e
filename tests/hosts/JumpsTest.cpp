// Teleports that the host does not declare, and nodes that have no valid place.

#include "pictures/Hosted.h"
#include "support/UpdatedScene.h"

namespace tests {
namespace {

ON_BOTH_BACK_ENDS(Jumps);

std::size_t countBetween(const std::vector<Particle>& particles, double low, double high) {
    return std::count_if(particles.begin(), particles.end(),
                         [&](const Particle& each) { return each.position.x() > low && each.position.x() < high; });
}

TEST_P(Jumps, ThatNoVehicleCouldMakeLeaveNothingOnTheWay) {
    Hosted view(presetNode("missile"), GetParam());
    view.viewer().frame(0.0);
    view.moveTo({20000, 0, 0});
    for (int frame = 1; frame < 10; ++frame) view.viewer().frame(frame / 60.0);
    const std::vector<Particle> particles = view.particles();
    EXPECT_EQ(countBetween(particles, 10, 19990), 0U);
    EXPECT_GT(countBetween(particles, 19990, 20010), 5U);
}

TEST_P(Jumps, NothingIsBornWhileANodeHasNoValidPlace) {
    for (const osg::Matrixd& nowhere : {osg::Matrixd::scale(0, 0, 0), osg::Matrixd::translate(NAN, 0, 0)}) {
        Hosted view(nodeOf("space world; Rate { perSecond 20 }; Lifetime { seconds 9 }"), GetParam());
        for (int frame = 0; frame <= 40; ++frame) {
            if (frame / 10 % 2 == 0 && frame < 40) view.mover->setMatrix(nowhere);
            else view.moveTo({frame < 20 ? 5000.0 : 5050.0, 0, 0});
            view.viewer().frame(frame / 10.0);
        }
        const std::vector<Particle> particles = view.particles();
        EXPECT_NEAR(countBetween(particles, 4999, 5001), 19, 2);
        EXPECT_NEAR(countBetween(particles, 5049, 5051), 21, 2);
        EXPECT_EQ(countBetween(particles, 4999, 5001) + countBetween(particles, 5049, 5051), particles.size());
    }
}

/// The longest gap in a vehicle's trail after its first 600 m, at 60 frames a second and that speed of the clock.
double longestGap(double seconds, double speed, const std::function<osg::Vec3d(double)>& placeAt) {
    UpdatedScene scene;
    const osg::ref_ptr<ParticleNode> node =
        nodeOf("space world; capacity 30000; Distance { perMeter 0.01 }; Lifetime { seconds 1000 }");
    osg::MatrixTransform* const mover = scene.add(node, placeAt(0.0));
    scene.update(0.0);
    scene.play(
        seconds * speed, [&](double time) { moveTo(*mover, placeAt(time)); }, 60.0 / speed);
    const std::vector<Particle> particles = node->getSimulation().getParticles();
    double gap = (particles.at(0).position - placeAt(0.0)).length() - 600.0;
    for (std::size_t index = 1; index < particles.size(); ++index)
        gap = std::max(gap, (particles[index].position - particles[index - 1].position).length());
    return std::max(gap, (particles.back().position - placeAt(scene.time())).length());
}

TEST(Jump, IsNotSeenInAFastOrbitOrInPositionsThatComeOnceASecond) {
    const auto orbit = [](double time) { return osg::Vec3d(std::cos(time / 900), std::sin(time / 900), 0) * 6.8e6; };
    EXPECT_LT(longestGap(0.5, 100.0, orbit), 101.0);

    // Only the first leap has nothing before it, and cannot be told from a teleport.
    EXPECT_LT(longestGap(6.5, 1.0, [](double time) { return osg::Vec3d(600 * std::floor(time), 0, 0); }), 101.0);
    EXPECT_LT(longestGap(1.0, 1.0, [](double time) { return osg::Vec3d(time < 0.5 ? 300 * time : 470, 0, 0); }), 101.0);
    EXPECT_GT(longestGap(1.0, 1.0, [](double time) { return osg::Vec3d(300 * time + (time < 0.5 ? 0 : 400), 0, 0); }),
              400.0);
}

} // namespace
} // namespace tests
