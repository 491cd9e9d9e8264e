#include "support/Effects.h"

#include <osgParticleLesson/ParticleEventHandler.h>
#include <osgParticleLesson/ParticleUpdateCallback.h>
#include <osgParticleLesson/Scene.h>
#include <osgParticleLesson/Surroundings.h>
#include <osgParticleLesson/internal/Pictures.h>

#include <osg/MatrixTransform>
#include <osgDB/ReadFile>
#include <osgDB/WriteFile>

namespace tests {
namespace {

class Files : public testing::TestWithParam<const char*> {
protected:
    /// Through osgDB alone.
    template <typename Class> osg::ref_ptr<Class> afterThreeTrips(const Class& original) {
        osg::ref_ptr<const Class> current = &original;
        osg::ref_ptr<Class> read;
        for (int trip = 0; trip < 3 && current; ++trip) {
            EXPECT_TRUE(current->asNode() ? osgDB::writeNodeFile(*current->asNode(), path)
                                          : osgDB::writeObjectFile(*current, path));
            current = read = osgDB::readRefFile<Class>(path);
        }
        EXPECT_EQ(toString(loadFile(path).diagnostics), "");
        if (!read) throw std::runtime_error("it was lost on the way");
        return read;
    }

    std::string asText(const osg::Object& object) {
        saveFile(object, folder / "text.osgt");
        return readText(folder / "text.osgt");
    }

    TemporaryFolder folder;
    std::string path = folder / (std::string("file.") + GetParam());
    osg::ref_ptr<Effect> lesson = loadEffect(dataPath("effects/lesson19.osgt"));
};

TEST_P(Files, AnEffectComesBackUnchanged) {
    const std::string awkward = "a \"b\" \\ {c} #d; <e> & --f\n\tg \xC3\xA9";
    lesson->set("description", awkward);
    lesson->getEmitters()[0]->setName(awkward);
    lesson->set("step", 0.1 / 7.0);
    const osg::ref_ptr<Effect> read = afterThreeTrips(*lesson);
    EXPECT_EQ(read->getValues(), lesson->getValues());
    EXPECT_EQ(read->getEmitters()[0]->getName(), awkward);
    EXPECT_EQ(asText(*read), asText(*lesson));
    EXPECT_EQ(hashAt(read, 1.0), hashAt(lesson, 1.0));
    EXPECT_EQ(read->getKeyBindings().size(), 16U);
}

TEST_P(Files, AnEmitterConfigBringsTheParametersThatItUses) {
    lesson->set("step", 1.0 / 60.0);
    afterThreeTrips(*lesson->getEmitters()[0]);
    const osg::ref_ptr<osg::Node> node = osgDB::readRefNodeFile(path);
    ASSERT_TRUE(dynamic_cast<ParticleNode*>(node.get()));
    EXPECT_EQ(hashAt(static_cast<ParticleNode&>(*node).getEffect(), 1.0), hashAt(lesson, 1.0));
}

/// Its first child is a node with many settings, and its second has the same effect.
osg::ref_ptr<osg::Group> sceneOfNodes(Effect* effect) {
    const osg::ref_ptr first = new ParticleNode(effect);
    first->setName("first");
    first->setNodeMask(0x5);
    first->setSeed(4000000000U);
    first->setSpeed(0.3);
    first->setPaused(true);
    first->setParameter("slowdown", 10.0 / 3.0);
    first->setUserValue("note", 7);
    first->addEventCallback(new ParticleEventHandler);
    first->addChild(new osg::Group);
    osg::ref_ptr<osg::Group> scene = new osg::MatrixTransform(osg::Matrixd::translate(1, 2, 3));
    for (osg::Node* child :
         std::initializer_list<osg::Node*>{first, new ParticleNode(effect), new ParticleNode, new osg::Group})
        scene->addChild(child);
    return scene;
}

TEST_P(Files, NodesInASceneKeepTheirSettings) {
    const osg::ref_ptr<osg::Group> scene = sceneOfNodes(lesson);
    const osg::ref_ptr<osg::Group> read = afterThreeTrips(*scene);
    EXPECT_EQ(read->getNumChildren(), 4U);
    const auto nodes = findParticleNodes(*read);
    ASSERT_EQ(nodes.size(), 3U);
    EXPECT_EQ(nodes[0]->getNumChildren(), 2U);
    EXPECT_EQ(nodes[0]->getNodeMask(), 0x5U);
    EXPECT_TRUE(nodes[0]->isPaused());
    EXPECT_EQ(nodes[0]->getSpeed(), 0.3);
    EXPECT_TRUE(dynamic_cast<ParticleEventHandler*>(nodes[0]->getEventCallback()));
    EXPECT_TRUE(dynamic_cast<ParticleUpdateCallback*>(nodes[0]->getUpdateCallback()));
    EXPECT_FALSE(nodes[0]->getUpdateCallback()->getNestedCallback());
    EXPECT_EQ(asText(*read), asText(*scene));
    const osg::ref_ptr<ParticleNode> first = findParticleNodes(*scene).at(0);
    first->seek(1.0);
    nodes[0]->seek(1.0);
    EXPECT_EQ(nodes[0]->getSimulation().getHash(), first->getSimulation().getHash());
}

TEST_P(Files, NodesInASceneStillShareTheirEffect) {
    const osg::ref_ptr<osg::Group> read = afterThreeTrips(*sceneOfNodes(lesson));
    const auto nodes = findParticleNodes(*read);
    ASSERT_EQ(nodes.size(), 3U);
    EXPECT_EQ(nodes[0]->getEffect(), nodes[1]->getEffect());
}

TEST_P(Files, ADecimalCommaLocaleChangesNothing) {
    struct Comma : std::numpunct<char> {
        char do_decimal_point() const override { return ','; }
    };
    const std::locale before = std::locale::global(std::locale(std::locale(), new Comma));
    const osg::ref_ptr<Effect> read = afterThreeTrips(*lesson);
    std::locale::global(before);
    EXPECT_EQ(asText(*read), asText(*lesson));
}

TEST_P(Files, ATextureIsStillFoundFromAnotherFolder) {
    folder.write("a/images/dot.png", "any bytes");
    const osg::ref_ptr<Effect> effect =
        loadEffect(folder.write("a/e.osgt", effectFile("emitter { texture \"images/dot.png\" }")));
    EXPECT_EQ(afterThreeTrips(*effect)->getEmitters()[0]->get("texture").text, "a/images/dot.png");
}

TEST_P(Files, ATextureIsStillFoundOnAnAccentedPath) {
    const std::string accented = "fum\xC3\xA9"
                                 "e \xE7\x85\x99";
    folder.write(accented + "/" + accented + ".png", readText(dataPath("effects/flake.png")));
    const osg::ref_ptr<Effect> effect =
        loadEffect(folder.write(accented + "/e.osgt", effectFile("emitter { texture \"" + accented + ".png\" }")));
    const std::string saved = folder / (accented + "." + GetParam());
    ASSERT_EQ(toString(saveFile(*effect, saved)), "");
    const osg::ref_ptr<Effect> read = loadEffect(saved);
    EXPECT_EQ(read->getEmitters()[0]->get("texture").text, accented + "/" + accented + ".png");
    EXPECT_TRUE(internal::pictureOfFile(*read->getEmitters()[0], "texture"));
}

INSTANTIATE_TEST_SUITE_P(Encodings, Files, testing::Values("osgt", "osgb", "osgx"));

TEST(Text, OsgDbReadsFieldsInAnyOrderWithComments) {
    const TemporaryFolder folder;
    const std::string path = folder.write(
        "edited.osgt", "#Ascii Object\r\n#Version 161\r\n#Generator OpenSceneGraph 3.6.5\r\n"
                       "osgParticleLesson::Effect {\r\n UniqueID 1\r\n # An \"open quote and a } brace\r\n"
                       "\temitter \"x # y\"\r\n{ Rate{perSecond 20*flow}#note\r\n capacity 5;blend additive}\r\n"
                       " parameter flow 1 range 0 1\r\n Name \"late\" # too\r\n FormatVersion 1}");
    for (const osg::ref_ptr<Effect>& effect : {osgDB::readRefFile<Effect>(path), loadEffect(path)}) {
        ASSERT_TRUE(effect);
        EXPECT_EQ(effect->getName(), "late");
        EXPECT_EQ(effect->getEmitters()[0]->getName(), "x # y");
        EXPECT_EQ(particlesAt(effect, 0.9).size(), 5U);
    }
}

std::string savedFountainText() {
    const TemporaryFolder folder;
    saveFile(*loadEffect(dataPath("bench/fountain-100k.osgt")), folder / "saved.osgt");
    return readText(folder / "saved.osgt");
}

TEST(Text, IsShort) {
    const std::string text = savedFountainText();
    EXPECT_LE(std::count(text.begin(), text.end(), '\n'), 50);
}

TEST(Text, LeavesDefaultsOut) {
    EXPECT_THAT(savedFountainText(),
                testing::AllOf(HasSubstr("Drag { linear 0.1 }"), testing::Not(HasSubstr("enabled"))));
}

TEST(Files, AConfigKeepsItsParametersAfterItsEffectHasGone) {
    const osg::ref_ptr<EmitterConfig> flames = loadEffect(dataPath("effects/fire.osgt"))->getEmitters()[1];
    osg::ref_ptr(new Effect)->addEmitter(flames);
    const TemporaryFolder folder;
    ASSERT_EQ(toString(saveFile(*flames, folder / "flames.osgt")), "");
    EXPECT_THAT(readText(folder / "flames.osgt"), HasSubstr("parameter intensity"));
}

TEST(Files, AHostsDefineIsNotSavedWhereItWouldLoseTheScene) {
    const osg::ref_ptr<osg::Node> scene = makeNode(parseEmitter("Rate"));
    scene->getOrCreateStateSet()->setDefine("HOSTS_OWN", "1");
    const TemporaryFolder folder;
    EXPECT_THAT(toString(saveFile(*scene, folder / "hooked.osgx")), HasSubstr("allowed: .osgt or .osgb"));
    EXPECT_FALSE(std::filesystem::exists(folder / "hooked.osgx"));
    ASSERT_TRUE(osgDB::writeNodeFile(*scene, folder / "hooked.osgx"));
    EXPECT_THAT(toString(loadFile(folder / "hooked.osgx").diagnostics),
                HasSubstr("hooked.osgx: warning: osgDB misreads"));
}

} // namespace
} // namespace tests
