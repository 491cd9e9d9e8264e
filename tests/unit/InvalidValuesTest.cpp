#include "support/Effects.h"

#include <osgParticleLesson/Scene.h>

#include <osgDB/ReadFile>
#include <osgDB/WriteFile>

namespace tests {
namespace {

using Spoiler = std::function<void(Effect&, EmitterConfig&)>;

std::vector<Spoiler> everyKindOfInvalidValue() {
    const auto field = [](const std::string& name, const Value& value) -> Spoiler {
        return [=](Effect&, EmitterConfig& emitter) { emitter.set(name, value); };
    };
    return {field("capacity", 0),
            field("capacity", "many"),
            field("capacity", HUGE_VAL),
            field("capacity", Value()),
            field("texture", 5),
            field("blend", "sticky { \"\n"),
            field("no such } field", 1),
            field("FormatVersion", 9),
            field("lighting", Scalar::curve(Scalar::Axis::Time, {})),
            field("lighting", Scalar::parameter("a b")),
            [](Effect& effect, EmitterConfig&) { effect.set("step", -1); },
            [](Effect&, EmitterConfig& emitter) {
                emitter.addModule("not { known", {{"a", 1}, {"b", "c"}});
            },
            [](Effect&, EmitterConfig& emitter) {
                emitter.addModule("OnDeath", {{"do", "emit"}, {"target", "none"}});
            },
            [](Effect&, EmitterConfig& emitter) {
                emitter.setParameters({{"9 lives", 1.0, 2.0, -HUGE_VAL, ""}});
            },
            [](Effect& effect, EmitterConfig&) {
                effect.setKeyBindings({{"", KeyBinding::Operation::Set, "", HUGE_VAL}});
            }};
}

void expectSameParts(const Effect& loaded, const Effect& saved) {
    EXPECT_TRUE(loaded.getValues() == saved.getValues());
    EXPECT_EQ(loaded.getKeyBindings().size(), saved.getKeyBindings().size());
    const EmitterConfig& emitter = *loaded.getEmitters().at(0);
    EXPECT_TRUE(emitter.getValues() == saved.getEmitters()[0]->getValues());
    const EmitterConfig::Modules& modules = saved.getEmitters()[0]->getModules();
    ASSERT_EQ(emitter.getModules().size(), modules.size());
    EXPECT_EQ(emitter.getModules().back()->getType(), modules.back()->getType());
    EXPECT_TRUE(emitter.getModules().back()->getValues() == modules.back()->getValues());
    EXPECT_EQ(toString(loaded.validate()), toString(saved.validate()));
}

TEST(InvalidValues, AreSavedAsTheyAreWithTheSceneRoundThem) {
    const TemporaryFolder folder;
    for (const Spoiler& spoil : everyKindOfInvalidValue()) {
        const osg::ref_ptr node = new ParticleNode(parseEmitter("Rate", "parameter p 1 range 0 2"));
        node->setParameter("p", 0.25);
        spoil(*node->getEffect(), *node->getEffect()->getEmitters()[0]);
        const Diagnostics errors = node->getEffect()->validate();
        ASSERT_TRUE(hasErrors(errors));
        const osg::ref_ptr scene = new osg::Group;
        scene->addChild(node);
        scene->addChild(new osg::Group);
        for (const std::string& path : {folder / "a.osgt", folder / "a.osgb", folder / "a.osgx"}) {
            SCOPED_TRACE(path + ": " + toString(errors).substr(0, 80));
            ASSERT_TRUE(osgDB::writeNodeFile(*scene, path));
            const LoadResult loaded = loadFile(path);
            ASSERT_TRUE(loaded.object) << toString(loaded.diagnostics);
            EXPECT_THAT(toString(loaded.diagnostics), HasSubstr("error: " + errors[0].message));
            EXPECT_EQ(makeNode(loaded.object)->asGroup()->getNumChildren(), 2U);
            const osg::ref_ptr<ParticleNode> back = findParticleNodes(*makeNode(loaded.object)).at(0);
            expectSameParts(*back->getEffect(), *node->getEffect());
            back->setEffect(parseEmitter("Rate", "parameter p 1 range 0 2"));
            EXPECT_EQ(back->getParameter("p"), 0.25) << "the node's value outlasts the errors";
        }
    }
}

TEST(InvalidValues, AreSavedBySaveFileWithAWarning) {
    const TemporaryFolder folder;
    const osg::ref_ptr<Effect> effect = parseEmitter("Rate");
    effect->getEmitters()[0]->set("capacity", std::nan(""));
    EXPECT_THAT(toString(saveFile(*effect, folder / "a.osgt")),
                HasSubstr("warning: it is saved, but will not play: capacity"));
    EXPECT_TRUE(
        std::isnan(osgDB::readRefFile<Effect>(folder / "a.osgt")->getEmitters()[0]->get("capacity").toNumber()));
}

TEST(InvalidValues, OfASharedEffectGetOneWarning) {
    const TemporaryFolder folder;
    const osg::ref_ptr<Effect> effect = parseEmitter("Rate");
    effect->getEmitters()[0]->set("capacity", 0);
    const osg::ref_ptr scene = new osg::Group;
    for (int copy = 0; copy < 3; ++copy) scene->addChild(new ParticleNode(effect));
    EXPECT_EQ(saveFile(*scene, folder / "a.osgt").size(), 1U);
}

TEST(PlainWrites, KeepTheNameOfATextureThatCannotBeEmbedded) {
    const TemporaryFolder folder;
    ASSERT_TRUE(osgDB::writeObjectFile(*parseEmitter("texture \"gone.png\"; Rate"), folder / "a.osgt",
                                       osg::ref_ptr(new osgDB::Options("WriteImageHint=IncludeData"))));
    EXPECT_EQ(loadEffect(folder / "a.osgt")->getEmitters()[0]->get("texture").text, "gone.png");
}

TEST(PlainWrites, KeepAnyNumberOfGenerationsBelowANode) {
    const TemporaryFolder folder;
    const osg::ref_ptr node = new ParticleNode;
    osg::Group* last = node;
    for (int generation = 0; generation < 200; ++generation) {
        last->addChild(new osg::Group);
        last = last->getChild(0)->asGroup();
    }
    last->setName("last");
    ASSERT_TRUE(osgDB::writeNodeFile(*node, folder / "deep.osgt"));
    osg::ref_ptr<osg::Group> loaded = osgDB::readRefFile<osg::Group>(folder / "deep.osgt");
    while (loaded && loaded->getNumChildren() > 0) loaded = loaded->getChild(0)->asGroup();
    EXPECT_EQ(loaded ? loaded->getName() : "", "last");
}

} // namespace
} // namespace tests
