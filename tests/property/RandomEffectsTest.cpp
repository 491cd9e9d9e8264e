#include "support/EffectMaker.h"

#include <osgParticleLesson/ParticleNode.h>

#include <osg/ComputeBoundsVisitor>

#include <array>
#include <random>

namespace tests {
namespace {

class RandomEffects : public testing::TestWithParam<unsigned int> {
protected:
    osg::ref_ptr<Effect> effect = EffectMaker(GetParam()).make();
};

TEST_P(RandomEffects, SurviveSavingExactly) {
    const TemporaryFolder folder;
    const std::string path = folder / std::array{"e.osgt", "e.osgb", "e.osgx"}[GetParam() % 3];
    ASSERT_EQ(toString(saveFile(*effect, path)), "");
    const osg::ref_ptr<Effect> read = loadEffect(path);
    const EmitterConfig::Modules& modules = effect->getEmitters()[0]->getModules();
    for (std::size_t index = 0; index < modules.size(); ++index)
        EXPECT_EQ(read->getEmitters()[0]->getModules()[index]->getValues(), modules[index]->getValues());
    EXPECT_EQ(hashAt(read, 1.5), hashAt(effect, 1.5));
}

TEST_P(RandomEffects, SeekToWhereTheyRun) {
    Simulation sought(effect);
    sought.seek(6.0);
    EXPECT_TRUE(sought.isExact());
    EXPECT_EQ(sought.getHash(), hashAt(effect, 6.0));
}

void checkAtFiveMoments(Effect* effect, const std::function<void(ParticleNode&)>& check) {
    for (const osg::ref_ptr<EmitterConfig>& emitter : effect->getEmitters())
        for (const osg::ref_ptr<Module>& module : emitter->getModules())
            if (module->getType() == "Offset" || module->getType() == "Wrap") module->set("enabled", false);
    const osg::ref_ptr node = new ParticleNode(effect);
    for (int moment = 0; moment < 5; ++moment) {
        node->advance(0.4);
        ASSERT_NO_FATAL_FAILURE(check(*node));
    }
}

TEST_P(RandomEffects, StayFinite) {
    checkAtFiveMoments(effect, [](ParticleNode& node) {
        for (const Particle& particle : node.getSimulation().getParticles())
            ASSERT_TRUE(particle.velocity.valid() && particle.color.valid());
    });
}

TEST_P(RandomEffects, StayInsideTheirBound) {
    checkAtFiveMoments(effect, [](ParticleNode& node) {
        osg::ComputeBoundsVisitor bounds;
        node.accept(bounds);
        for (const Particle& particle : node.getSimulation().getParticles())
            ASSERT_TRUE(bounds.getBoundingBox().contains(particle.position + osg::Vec3d(particle.size / 2.0, 0, 0)));
    });
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomEffects, testing::Range(0U, 40U));

} // namespace
} // namespace tests
