#include "support/Effects.h"

#include <osgParticleLesson/ParticleNode.h>

#include <osg/ComputeBoundsVisitor>

#include <random>

namespace tests {
namespace {

/// Makes valid effects from the registry alone, so a new module is covered without being named.
class EffectMaker {
public:
    explicit EffectMaker(unsigned int seed) : _random(seed) {}

    osg::ref_ptr<Effect> make() {
        osg::ref_ptr effect = new Effect;
        effect->setParameters({{"gain", between(0.5, 1.0), 0.5, 1.0, "help"}});
        effect->set("step", between(0.01, 0.1));
        for (std::size_t emitters = 1 + below(2); emitters > 0; --emitters) {
            EmitterConfig& emitter = *effect->addEmitter();
            fill(emitter);
            emitter.set("visible", true);
            emitter.set("capacity", 1 + static_cast<int>(below(600)));
            emitter.addModule("Rate", {{"perSecond", between(10.0, 900.0)}});
            const std::vector<const ModuleInfo*> types = Module::getTypes();
            for (std::size_t modules = below(9); modules > 0; --modules)
                fill(*emitter.addModule(types[below(types.size())]->name));
        }
        return effect;
    }

private:
    double between(double low, double high) { return std::uniform_real_distribution<double>(low, high)(_random); }
    std::size_t below(std::size_t count) { return _random() % count; }

    Scalar makeScalar(const PropertyInfo& info) {
        const double low = std::max(info.minimum, -5.0);
        const double high = std::min(info.maximum, low + 10.0);
        if (info.type == PropertyInfo::Type::Integer) return std::ceil(between(low, high));
        const double a = between(low, high);
        const double b = between(a, high);
        Scalar scalar = a;
        switch (static_cast<PropertyInfo::Variation>(below(static_cast<std::size_t>(info.variation) + 1))) {
        case PropertyInfo::Variation::Fixed: break;
        case PropertyInfo::Variation::Parameters: scalar.factor = a / 2.0 >= info.minimum ? "gain" : ""; break;
        case PropertyInfo::Variation::Time: scalar = Scalar::curve(Scalar::Axis::Time, {{0.1, b}, {0.7, a}}); break;
        case PropertyInfo::Variation::Birth: scalar = Scalar::random(a, b); break;
        case PropertyInfo::Variation::Life:
            scalar = Scalar::curve(Scalar::Axis::Life, {{0, a}, {0.3, b}, {0.3, a}});
            break;
        }
        return scalar;
    }

    void fill(Configurable& object) {
        for (const PropertyInfo& info : object.getProperties()) {
            if (below(3) == 0) continue;
            std::vector<Scalar> numbers(info.defaultValue.numbers.size());
            for (Scalar& number : numbers) number = makeScalar(info);
            if (!numbers.empty()) object.set(info.name, numbers);
            else if (!info.choices.empty()) object.set(info.name, info.choices[below(info.choices.size())]);
            else if (info.type == PropertyInfo::Type::Flag) object.set(info.name, below(8) > 0);
        }
    }

    std::mt19937 _random;
};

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

TEST_P(RandomEffects, StayFiniteAndInsideTheirBound) {
    for (const osg::ref_ptr<EmitterConfig>& emitter : effect->getEmitters())
        for (const osg::ref_ptr<Module>& module : emitter->getModules())
            if (module->getType() == "Offset" || module->getType() == "Wrap") module->set("enabled", false);
    const osg::ref_ptr node = new ParticleNode(effect);
    for (int moment = 0; moment < 5; ++moment) {
        node->advance(0.4);
        osg::ComputeBoundsVisitor bounds;
        node->accept(bounds);
        for (const Particle& particle : node->getSimulation().getParticles()) {
            ASSERT_TRUE(particle.velocity.valid() && particle.color.valid());
            ASSERT_TRUE(bounds.getBoundingBox().contains(particle.position + osg::Vec3d(particle.size / 2.0, 0, 0)));
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomEffects, testing::Range(0U, 40U));

} // namespace
} // namespace tests
