#include "support/Effects.h"

#include <osgParticleLesson/Scene.h>
#include <osgParticleLesson/Surroundings.h>

#include <osgDB/ReadFile>
#include <osgDB/WriteFile>
#include <osgUtil/UpdateVisitor>

#include <random>

namespace tests {
namespace {

/// Sets, at random, all that a host can set on a small scene: its first child is the effect, and the others are decoys.
class RandomSetUp {
public:
    explicit RandomSetUp(unsigned int seed) : _random(seed) {
        const osg::ref_ptr node =
            new ParticleNode(parseEmitter("Rate; Drag", "parameter p 1 range 0 2; seedFromPlace true"));
        root->addChild(node);
        for (int decoy = 0; decoy < 4; ++decoy) {
            root->addChild(new osg::Group);
            if (flag()) root->getChild(decoy + 1)->setName("ground");
        }
        setNode(*node);
        setSurroundings(*root);
        setSurroundings(*node);
        // A clone of the scenery has all its marks, and comes before it.
        if (const osg::ref_ptr scenery = getScenery(*root); scenery && scenery != root)
            root->insertChild(1, osg::clone(scenery.get(), osg::CopyOp::SHALLOW_COPY));
    }

    const osg::ref_ptr<osg::Group> root = new osg::Group;

private:
    bool flag() { return _random() % 2 == 0; }
    std::optional<bool> answer() { return flag() ? std::optional(flag()) : std::nullopt; }
    double number() { return std::uniform_real_distribution(0.01, 1.0)(_random); }
    osg::Vec3d vector() { return {number(), number(), number()}; }
    osg::Node* anyNode() { return _random() % 5 == 0 ? root.get() : root->getChild(1 + _random() % 4); }
    std::string text() { return flag() ? "" : "#if <a> & \"b\" // @c\r\n  {\\ " + std::to_string(_random()); }

    void setNode(ParticleNode& node) {
        if (flag()) node.setSeed(_random());
        node.setParameter("p", number());
        node.setSpawnsOnly(flag());
        node.setPaused(flag());
        node.setSpeed(number());
        if (flag()) node.setStartTime(-1e6 * number());
        node.setHistoryLength(number());
        node.setRemovesItself(flag());
        node.setKeepsHits(flag());
        node.setBackend(static_cast<ParticleNode::Backend>(_random() % 3));
        node.setPriority(number());
        node.setMemoryLimit(std::size_t{_random()} * 1000);
        node.setSleepsWhileUnseen(flag());
        if (flag()) node.setCollider("a wall", anyNode());
        if (flag()) node.stop();
    }

    void setSurroundings(osg::Node& node) {
        setWind(node, vector());
        setQuality(node, number());
        setBudget(node, {1e7 * number(), 1e9 * number()});
        setGlobe(node, flag() ? osg::ref_ptr(new osg::EllipsoidModel(7e6 * number(), 7e6 * number())) : nullptr);
        setScenery(node, _random() % 5 == 0 ? nullptr : anyNode());
        osg::StateSet& state = *node.getOrCreateStateSet();
        setConventions(
            state, {answer(), answer(), flag() ? "real" : "", number(), 1e7 * number(), flag(), answer(), answer(), 5});
        setLight(state, vector());
        setSunlight(state, Sunlight{vector(), vector(), vector(), vector()});
        setCopiesSceneColor(state, flag());
        setCopiesSceneDepth(state, flag());
        if (flag()) setSceneDepth(state, new osg::Texture2D, 5);
        const osg::ref_ptr fog = new osg::Fog;
        fog->setDensity(static_cast<float>(number()));
        fog->setColor({vector(), 1.0F});
        setFog(state, fog);
        setResolutionDivisor(state, 1U << _random() % 3);
        setThermalSensor(state, ThermalSensor{200 * number(), 300 + number(), 300 * number(), flag()});
        setShaderHook(state, {text(), text(), text()});
        setDetail(state, flag() ? number() : INFINITY);
        setTakesMarks(state, flag());
        if (flag()) setWindField(node, new WindField({{number(), vector()}, {2.0, vector()}}));
    }

    std::mt19937 _random;
};

/// Every setting of a RandomSetUp, with every bit of its numbers.
std::string describeSettings(osg::Group& root) {
    std::ostringstream text;
    text << std::hexfloat;
    const auto put = [&](const auto&... values) { ((text << values << ' '), ...) << '\n'; };
    const auto all = [](const osg::Vec3d& vector) { return Value(vector).toString(); };
    const auto answer = [](std::optional<bool> stated) { return stated ? static_cast<int>(*stated) : -1; };
    const auto which = [&](const osg::Node* node) {
        return !node ? 99U : node == &root ? 98U : root.getChildIndex(node);
    };
    const auto& node = dynamic_cast<ParticleNode&>(*root.getChild(0));
    put(node.getSeed(), node.getParameter("p").value(), node.getSpawnsOnly(), node.isPaused(), node.getSpeed(),
        node.getStartTime().value_or(1.0), node.getHistoryLength(), node.getRemovesItself(), node.getKeepsHits(),
        static_cast<int>(node.getBackend()), node.getPriority(), node.getMemoryLimit(), node.getSleepsWhileUnseen(),
        which(node.getCollider("a wall")), node.isStopped());
    for (const osg::Node* each : std::initializer_list<const osg::Node*>{&root, &node}) {
        const osg::ref_ptr<osg::EllipsoidModel> globe = getGlobe(*each).value();
        if (const WindField* const field = getWindField(*each))
            for (const WindLayer& layer : field->getLayers()) put(layer.height, all(layer.velocity));
        else put(all(getWind(*each).value()));
        put(getQuality(*each), getBudget(*each).value().particles, getBudget(*each).value().pixels,
            globe ? globe->getRadiusEquator() : 0.0, globe ? globe->getRadiusPolar() : 0.0, which(getScenery(*each)));
        const osg::StateSet& state = *each->getStateSet();
        const Conventions stated = getConventions(state).value();
        put(answer(stated.reversedDepth), answer(stated.zeroToOneDepth), stated.projectionUniform,
            stated.logarithmicScale.value(), stated.logarithmicFarthest, stated.logarithmicPerFragment,
            answer(stated.linearColor), answer(stated.panorama), stated.firstTextureUnit);
        const Sunlight sun = getSunlight(state).value();
        put(all(getLight(state).value()), all(sun.direction), all(sun.color), all(sun.sky), all(sun.ground));
        const ThermalSensor sensor = getThermalSensor(state).value();
        put(getCopiesSceneColor(state), getCopiesSceneDepth(state), getSceneDepth(state) != nullptr,
            getFog(state).value()->getDensity(), getFog(state).value()->getColor().g(),
            getResolutionDivisor(state).value(), sensor.coldest, sensor.hottest, sensor.air, sensor.isBlackHot);
        put(getDetail(state).value(), getTakesMarks(state).value());
        put(getShaderHook(state).vertex, getShaderHook(state).fragment, getShaderHook(state).depth);
    }
    return text.str();
}

TEST(RandomSettings, ComeBackExactlyFromEveryEncodingByEitherWriter) {
    const TemporaryFolder folder;
    for (unsigned int seed = 0; seed < 25; ++seed) {
        const RandomSetUp scene(seed);
        for (const std::string& path : {folder / "a.osgt", folder / "a.osgb", folder / "a.osgx"}) {
            SCOPED_TRACE(path + ", seed " + std::to_string(seed));
            ASSERT_TRUE(osgDB::writeNodeFile(*scene.root, path));
            const osg::ref_ptr<osg::Group> plain = osgDB::readRefFile<osg::Group>(path);
            ASSERT_TRUE(plain);
            EXPECT_EQ(describeSettings(*plain), describeSettings(*scene.root));
            ASSERT_EQ(toString(saveFile(*plain, path)), "");
            const LoadResult again = loadFile(path);
            ASSERT_EQ(toString(again.diagnostics), "");
            EXPECT_EQ(describeSettings(dynamic_cast<osg::Group&>(*again.object)), describeSettings(*scene.root));
        }
    }
}

TEST(RandomSettings, ComeBackExactlyFromAClone) {
    for (unsigned int seed = 0; seed < 25; ++seed) {
        const RandomSetUp scene(seed);
        for (const osg::CopyOp::CopyFlags depth : {osg::CopyOp::DEEP_COPY_NODES, osg::CopyOp::DEEP_COPY_ALL})
            EXPECT_EQ(describeSettings(*osg::ref_ptr(osg::clone(scene.root.get(), depth))),
                      describeSettings(*scene.root))
                << seed;
    }
}

TEST(Clones, AreSetWithoutChangingTheirOriginal) {
    const RandomSetUp scene(1);
    const std::string before = describeSettings(*scene.root);
    const osg::ref_ptr clone =
        osg::clone(scene.root.get(), osg::CopyOp::DEEP_COPY_NODES | osg::CopyOp::DEEP_COPY_STATESETS);
    setWind(*clone, {});
    setScenery(*clone, nullptr);
    setLight(*clone->getStateSet(), {});
    setShaderHook(*clone->getStateSet(), {"a", "b", "c"});
    EXPECT_EQ(describeSettings(*scene.root), before);
}

TEST(AShaderHook, KeepsEveryCharacter) {
    const osg::ref_ptr state = new osg::StateSet;
    const std::string code = "// @see\r\nfloat a;\n";
    setShaderHook(*state, {code, "", ""});
    EXPECT_EQ(getShaderHook(*state).vertex, code);
}

TEST(LoadedScenery, IsFoundAfterItsSiblingsHaveChanged) {
    const TemporaryFolder folder;
    const osg::ref_ptr root = new osg::Group;
    root->addChild(new osg::Group);
    setScenery(*root, root->getChild(0));
    ASSERT_EQ(toString(saveFile(*root, folder / "a.osgt")), "");
    const osg::ref_ptr loaded = osgDB::readRefFile<osg::Group>(folder / "a.osgt");
    loaded->insertChild(0, new osg::Group);
    EXPECT_EQ(getScenery(*loaded), loaded->getChild(1));
}

TEST(AStoppedFire, StaysOutOnceLoaded) {
    const TemporaryFolder folder;
    const osg::ref_ptr fire = new ParticleNode(loadEffect(dataPath("effects/fire.osgt")));
    fire->setName("placed, so its seed changes in its first update");
    fire->stop();
    ASSERT_TRUE(osgDB::writeNodeFile(*fire, folder / "out.osgt"));
    const osg::ref_ptr loaded = osgDB::readRefFile<ParticleNode>(folder / "out.osgt");
    osgUtil::UpdateVisitor visitor;
    const osg::ref_ptr stamp = new osg::FrameStamp;
    visitor.setFrameStamp(stamp);
    for (const double time : {0.0, 0.5}) {
        stamp->setSimulationTime(time);
        loaded->accept(visitor);
    }
    EXPECT_EQ(loaded->getSimulation().getBornCount(), 0U);
}

} // namespace
} // namespace tests
