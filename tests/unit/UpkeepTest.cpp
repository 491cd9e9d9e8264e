#include "kernel/Compilation.h"
#include "sim/FrameStore.h"
#include "support/Effects.h"

#include <osgParticleLesson/CustomModule.h>
#include <osgParticleLesson/internal/Plugins.h>

#include <osgDB/ReadFile>

namespace tests {
namespace {

const CompiledEffect* compiledOf(const osg::ref_ptr<Effect>& effect) {
    return Compilation::of(effect)->compiled().get();
}

TEST(Sharing, ALaterLoadCompilesNothingWhateverItsFolderOrEncoding) {
    static int recordings = 0;
    registerModule({"Counted", ModuleInfo::Stage::Init, "Counts.", {}}, [](ParticleKernel&) { ++recordings; });
    const TemporaryFolder folder;
    const std::string text = effectFile("emitter { Rate; Counted }");
    ASSERT_TRUE(osgDB::readRefNodeFile(folder.write("a/first.osgt", text)));
    const int once = recordings;
    EXPECT_GT(once, 0);
    ASSERT_EQ(toString(saveFile(*loadEffect(folder / "a/first.osgt"), folder / "third.osgb")), "");
    for (const std::string& path :
         {folder / "a/first.osgt", folder.write("b/second.osgt", text), folder / "third.osgb"})
        ASSERT_TRUE(osgDB::readRefNodeFile(path));
    EXPECT_EQ(recordings, once);
}

TEST(Sharing, AnyDifferenceOfContentGivesAnotherCompiledEffect) {
    const std::vector<std::string> bodies{"emitter { Rate }",
                                          "emitter { Rate { perSecond 2 } }",
                                          "emitter { Rate { perSecond 2.0000001 } }",
                                          "emitter \"a\" { Rate }",
                                          "emitter { Rate \"a\" { } }",
                                          "emitter { Rate; Drag }",
                                          "emitter { Rate }\nemitter { Drag }",
                                          "seed 1\nemitter { Rate }",
                                          "emitter { Rate; capacity 5 }",
                                          "emitter { Size { width random(1 2) } }",
                                          "emitter { Size { width integer(1 2) } }",
                                          "emitter { Resize { factor curve(life 0: 1  1: 2) } }",
                                          "emitter { Resize { factor curve(time 0: 1  1: 2) } }",
                                          "emitter { Resize { factor curve(life 0: 1  1: 3) } }",
                                          "parameter k 1 range 1 2\nemitter { Size { width 2*k } }",
                                          "parameter k 1 range 1 2\nemitter { Size { width 2/k } }",
                                          "parameter k 2 range 1 2\nemitter { Size { width 2/k } }"};
    std::vector<osg::ref_ptr<Effect>> effects;
    std::set<const CompiledEffect*> distinct;
    for (const std::string& body : bodies) {
        distinct.insert(compiledOf(effects.emplace_back(parseEffect(body))));
        EXPECT_EQ(compiledOf(parseEffect(body)), compiledOf(effects.back())) << body;
    }
    EXPECT_EQ(distinct.size(), bodies.size());
}

TEST(Sharing, MeshesCountByWhatTheyHold) {
    const auto withMesh = [](float height) {
        osg::ref_ptr<Effect> effect = parseEmitter("Rate");
        effect->getEmitters()[0]->addModule("MeshShape",
                                            {{"mesh", internal::trianglesOf({{}, {1, 0, 0}, {0, 0, height}})}});
        return effect;
    };
    const osg::ref_ptr<Effect> low = withMesh(1.0F);
    EXPECT_EQ(compiledOf(low), compiledOf(withMesh(1.0F)));
    EXPECT_NE(compiledOf(low), compiledOf(withMesh(2.0F)));
}

TEST(Sharing, FilesCountByTheirPlaceAndContent) {
    const TemporaryFolder folder;
    const auto withTexture = [&](const std::string& where, const std::string& bytes) {
        folder.write(where + "/t.png", bytes);
        osg::ref_ptr<Effect> effect =
            loadEffect(folder.write(where + "/e.osgt", effectFile("emitter { texture \"t.png\" }")));
        return Compilation::of(effect)->compiled();
    };
    const auto first = withTexture("a", "one");
    EXPECT_NE(first, withTexture("b", "one"));
    EXPECT_NE(first, withTexture("a", "another"));
}

TEST(Edits, ReachExactlyTheEffectsThatHoldThePart) {
    const osg::ref_ptr<Effect> edited = parseEmitter("Rate");
    const osg::ref_ptr<Effect> twin = parseEmitter("Rate");
    const osg::ref_ptr sharer = new Effect(*edited);
    const auto ofTwin = Compilation::of(twin);
    for (const auto& edit : std::initializer_list<std::function<void(EmitterConfig&)>>{
             [](EmitterConfig& emitter) { emitter.getModules()[0]->set("perSecond", 3); },
             [](EmitterConfig& emitter) { emitter.addModule("Drag"); },
             [](EmitterConfig& emitter) { emitter.getModules()[1]->setName("air"); }}) {
        const auto ofEdited = Compilation::of(edited);
        const auto ofSharer = Compilation::of(sharer);
        EXPECT_FALSE(ofEdited->isOutOfDate());
        edit(*edited->getEmitters()[0]);
        EXPECT_TRUE(ofEdited->isOutOfDate() && ofSharer->isOutOfDate());
        EXPECT_FALSE(ofTwin->isOutOfDate());
    }
    EXPECT_EQ(particlesAt(edited, 1.0).size(), 3U);
    EXPECT_GT(particlesAt(twin, 1.0).size(), 3U);
}

TEST(Frames, AreReusedInPlaceIfThereIsNoDrawThread) {
    FrameStore store;
    store.beginEpoch(&store);
    std::unique_ptr<Frame> frame = store.exchange(nullptr);
    const Frame* const first = frame.get();
    EXPECT_TRUE(Epochs::Reader(*store.epochs, store.epochs->noteCull()));
    store.beginEpoch(&store);
    EXPECT_EQ(store.exchange(std::move(frame)).get(), first);
}

TEST(Frames, StayThroughTheNextUpdateOfEachViewerThatHasADrawThread) {
    Epochs epochs;
    epochs.expectDrawThread();
    const std::array<int, 2> viewers{};
    epochs.begin(&viewers[0]);
    const Epochs::Number drawn = epochs.noteCull();
    epochs.begin(&viewers[1]);
    epochs.begin(&viewers[0]);
    EXPECT_FALSE(epochs.hasExpired(drawn));
    epochs.begin(&viewers[1]);
    EXPECT_TRUE(epochs.hasExpired(drawn));
}

TEST(Frames, StayWhileADrawReadsThem) {
    Epochs epochs;
    epochs.begin(&epochs);
    const Epochs::Number drawn = epochs.noteCull();
    {
        const Epochs::Reader reader(epochs, drawn);
        for (int frame = 0; frame < 9; ++frame) epochs.begin(&epochs);
        EXPECT_FALSE(epochs.hasExpired(drawn));
    }
    epochs.begin(&epochs);
    EXPECT_FALSE(Epochs::Reader(epochs, drawn));
}

} // namespace
} // namespace tests
