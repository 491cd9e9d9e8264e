#include "manual/Host.h"

#include "from-osgparticleHeaders.inc"
#include "importingHeaders.inc"

namespace tests {
namespace {

/// The means of what the two libraries have in common.
struct Means {
    void add(const osg::Vec3d& position, double particleWidth, double particleAlpha) {
        ++count;
        const osg::Vec4d sample(position.z(), std::hypot(position.x(), position.y()), particleWidth, particleAlpha);
        heightRadiusWidthAlpha += (sample - heightRadiusWidthAlpha) / count;
    }

    double count = 0.0;
    osg::Vec4d heightRadiusWidthAlpha;
};

osg::ref_ptr<osgParticle::ParticleSystem> addTheirFountain(osg::Group* root, osg::Group* vehicle) {
    using osgParticle::Particle;
#include "from-osgparticle1.inc"
    return system;
}

TEST_F(Manual, BothFountainsAreTheSame) {
    const osg::ref_ptr<osgParticle::ParticleSystem> theirSystem = addTheirFountain(root, vehicle);
#include "from-osgparticle2.inc"
    for (int frame = 0; frame <= 180; ++frame) viewer.frame(frame / 60.0);

    Means theirs;
    for (int index = 0; index < theirSystem->numParticles(); ++index)
        if (const osgParticle::Particle& particle = *theirSystem->getParticle(index); particle.isAlive())
            theirs.add(particle.getPosition(), 2.0 * particle.getCurrentSize(), particle.getCurrentAlpha());
    Means ours;
    for (const Particle& particle : node->getSimulation().getParticles())
        ours.add(particle.position, particle.size, particle.color.a());

    EXPECT_NEAR(ours.count / theirs.count, 1.0, 0.03);
    for (unsigned int measure = 0; measure < 4; ++measure)
        EXPECT_NEAR(ours.heightRadiusWidthAlpha[measure] / theirs.heightRadiusWidthAlpha[measure], 1.0, 0.1) << measure;
}

TEST_F(Manual, TheirFireIsConverted) {
#include "from-osgparticle3.inc"
    osg::Group* const scene = root;
#include "importing1.inc"
    playTo(1.0);
    ASSERT_EQ(findParticleNodes(*root).size(), 1U);
    EXPECT_GT(findParticleNodes(*root)[0]->getSimulation().getCount(), 0U);
}

TEST_F(Manual, OurFireLeansWithTheWind) {
#include "from-osgparticle4.inc"
    playTo(3.0);
    double farthest = 0.0;
    for (const Particle& particle : fire->getSimulation().getParticles())
        farthest = std::max(farthest, particle.position.x());
    EXPECT_GT(farthest, 2.0);
}

} // namespace
} // namespace tests
