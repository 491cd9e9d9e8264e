// What a host has built in code comes back from a file as it was.

#include "support/UpdatedScene.h"

#include <osgParticleLesson/Scene.h>
#include <osgParticleLesson/Surroundings.h>

#include <osg/Geometry>
#include <osg/ValueObject>
#include <osgDB/ObjectWrapper>

#include <array>

namespace tests {
namespace {

class RoundTrip : public testing::TestWithParam<const char*> {
protected:
    std::string path() const { return _folder / (std::string("saved.") + GetParam()); }

    template <typename Type> osg::ref_ptr<Type> reloaded(const Type& object) {
        EXPECT_FALSE(hasErrors(saveFile(object, path())));
        const LoadResult loaded = loadFile(path());
        osg::ref_ptr<Type> typed = dynamic_cast<Type*>(loaded.object.get());
        if (!typed) throw std::runtime_error(toString(loaded.diagnostics));
        return typed;
    }

private:
    TemporaryFolder _folder;
};

INSTANTIATE_TEST_SUITE_P(Encodings, RoundTrip, testing::Values("osgt", "osgb", "osgx"));

TEST_P(RoundTrip, KeepsTheCallbacksThatFollowThatOfMarks) {
    UpdatedScene scene;
    scene.add(new ParticleNode(parseEmitter("Rate; Mark")));
    scene.play(0.1);
    ASSERT_TRUE(scene.root->getUpdateCallback());
    const osg::ref_ptr own = new osg::Callback;
    own->setName("the host's");
    scene.root->addUpdateCallback(own);
    const osg::ref_ptr<osg::Group> root = reloaded(*scene.root);
    ASSERT_TRUE(root->getUpdateCallback() && root->getUpdateCallback()->getNestedCallback());
    EXPECT_EQ(root->getUpdateCallback()->getNestedCallback()->getName(), "the host's");
}

TEST_P(RoundTrip, LeavesNothingOfTheCallbackOfMarks) {
    UpdatedScene scene;
    scene.add(new ParticleNode(parseEmitter("Rate; Mark")));
    scene.play(0.1);
    ASSERT_TRUE(scene.root->getUpdateCallback() && scene.root->getCullCallback());
    const osg::ref_ptr<osg::Group> root = reloaded(*scene.root);
    EXPECT_FALSE(root->getUpdateCallback() || root->getCullCallback());
}

struct StateSetCounter : osg::StateSet::Callback {
    const char* libraryName() const override { return "tests"; }
    const char* className() const override { return "StateSetCounter"; }
    void operator()(osg::StateSet* /*stateSet*/, osg::NodeVisitor* /*visitor*/) override { ++calls; }

    int calls = 0;
};

TEST_P(RoundTrip, KeepsTheRootsStateSetCallbackWhileAFinishWaits) {
    const osgDB::RegisterWrapperProxy wrapper([]() -> osg::Object* { return new StateSetCounter; },
                                              "tests::StateSetCounter", "tests::StateSetCounter", nullptr);
    UpdatedScene scene;
    const osg::ref_ptr own = new StateSetCounter;
    scene.root->getOrCreateStateSet()->setUpdateCallback(own);
    const osg::ref_ptr node = new ParticleNode(parseEmitter("Burst; Lifetime { seconds 0.05 }"));
    node->setRemovesItself(true);
    scene.add(node);
    for (int frame = 0; frame < 60 && scene.root->getStateSet()->getUpdateCallback() == own; ++frame)
        scene.play(1.0 / 60.0);
    ASSERT_NE(scene.root->getStateSet()->getUpdateCallback(), own);

    UpdatedScene loaded;
    loaded.root = reloaded(*scene.root);
    loaded.play(1.0 / 60.0);
    const auto* const counter = dynamic_cast<StateSetCounter*>(loaded.root->getStateSet()->getUpdateCallback());
    ASSERT_TRUE(counter);
    EXPECT_EQ(counter->calls, 1);
}

TEST_P(RoundTrip, KeepsTheUserDataOfEmittersAndModules) {
    const osg::ref_ptr<Effect> effect = parseEffect("emitter { Rate }; emitter { Rate; Drag }");
    effect->getEmitters()[1]->setUserValue("key", 2);
    effect->getEmitters()[1]->getModules()[1]->setUserValue("key", 3);
    const auto valueOf = [](const osg::Object& object) {
        int value = 0;
        object.getUserValue("key", value);
        return value;
    };
    const osg::ref_ptr<Effect> again = reloaded(*effect);
    EXPECT_EQ(valueOf(*again->getEmitters()[0]), 0);
    EXPECT_EQ(valueOf(*again->getEmitters()[1]), 2);
    EXPECT_EQ(valueOf(*again->getEmitters()[1]->getModules()[1]), 3);
    EXPECT_EQ(valueOf(*reloaded(*effect->getEmitters()[1])->getModules()[1]), 3);
}

TEST_P(RoundTrip, KeepsALongListWhoseLinesWouldStartWithAParenthesis) {
    const osg::ref_ptr<Effect> effect = parseEmitter("Palette", "parameter p 1 range 0 2");
    const std::string third = " 0.3333333333333333";
    const Value colors = Value::parse("1" + third + third + third + " (p+1)*0.25" + third + third + third).value();
    effect->getEmitters()[0]->getModules()[0]->set("colors", colors);
    EXPECT_EQ(reloaded(*effect)->getEmitters()[0]->getModules()[0]->get("colors"), colors);
}

TEST(AParameterWithAFunctionsName, IsNotPrintedAsACall) {
    for (const char* const text : {"(length) (p+1)*2 1", "2*(step) (p+1)*2", "max((min) (p+1)*2)", "length 2 step"})
        EXPECT_EQ(Value::parse(text).value().toString(), text);
}

TEST_P(RoundTrip, KeepsAFormFeedInAName) {
    const osg::ref_ptr effect = new Effect;
    effect->setName("a\fb");
    EXPECT_EQ(reloaded(*osg::ref_ptr(new ParticleNode(effect)))->getEffect()->getName(), "a\fb");
}

TEST_P(RoundTrip, KeepsAGridOfOneColumnAndOneLevel) {
    const osg::ref_ptr field = new WindField(WindGrid{true, {10, 1, 1}, {45, 1, 1}, {100.0F}, {50.0}, {{1, 2, 3}}});
    const WindGrid grid = reloaded(*field)->getGrid();
    EXPECT_TRUE(grid.isGeographic);
    EXPECT_EQ(grid.x.first, 10.0);
    EXPECT_EQ(grid.times, std::vector{50.0});
    EXPECT_EQ(grid.heights, std::vector{100.0F});
}

TEST_P(RoundTrip, HasNoBirthsAtAVertexThatIsNaN) {
    const osg::ref_ptr geometry = new osg::Geometry;
    const std::array<osg::Vec3, 2> vertices{osg::Vec3(NAN, 0, 0), osg::Vec3(5, 0, 0)};
    geometry->setVertexArray(new osg::Vec3Array(vertices.begin(), vertices.end()));
    const osg::ref_ptr<Effect> effect = parseEmitter("Burst { count 20 }; VertexShape");
    effect->getEmitters()[0]->getModules()[1]->set("mesh", geometry.get());
    EXPECT_THAT(toString(effect->validate()), HasSubstr("1 NaN or infinite vertices"));
    for (const osg::ref_ptr<Effect>& each : {effect, reloaded(*effect)}) {
        const std::vector<Particle> particles = particlesAt(each, 0.1);
        EXPECT_EQ(particles.size(), 20U);
        EXPECT_TRUE(isNear(momentsOf(particles).mean, {5, 0, 0}, 1e-6));
    }
}

TEST_P(RoundTrip, KeepsTheByteColorsOfAMesh) {
    const osg::ref_ptr geometry = osg::createTexturedQuadGeometry({}, osg::X_AXIS, osg::Y_AXIS);
    const osg::Vec4ub orange(255, 51, 0, 255);
    geometry->setColorArray(new osg::Vec4ubArray(1, &orange), osg::Array::BIND_OVERALL);
    const osg::ref_ptr<Effect> effect = parseEmitter("Meshes");
    effect->getEmitters()[0]->getModules()[0]->set("mesh", geometry);
    const Value mesh = reloaded(*effect)->getEmitters()[0]->getModules()[0]->get("mesh");
    const auto* const colors = dynamic_cast<const osg::Vec4Array*>(mesh.geometry->getColorArray());
    ASSERT_TRUE(colors);
    EXPECT_EQ(colors->back(), osg::Vec4(1.0F, 0.2F, 0.0F, 1.0F));
}

TEST(ADeepClone, HasAWindFieldOfItsOwn) {
    const osg::ref_ptr root = new osg::Group;
    const osg::ref_ptr field = new WindField({{0.0, {2, 0, 0}}});
    setWindField(*root, field);
    const osg::ref_ptr clone = osg::clone(root.get(), osg::CopyOp::DEEP_COPY_ALL);
    field->setLayers({{0.0, {9, 0, 0}}});
    EXPECT_EQ(getWindField(*clone)->sample({}).x(), 2.0);
}

/// Loads an object of that class, whose fields are typed by hand.
LoadResult loadTyped(const std::string& className, const std::string& fields) {
    std::string text = effectFile(fields);
    text.replace(text.find("::Effect"), 8, "::" + className);
    return loadFile(TemporaryFolder().write("typed.osgt", text));
}

TEST(ATypedWindField, IsRefusedForLinesThatItWouldIgnore) {
    for (const auto& [fields, why] : std::vector<std::pair<std::string, std::string>>{
             {"x 0 1 1; latitudes 45 1 1; heights 0; velocities 1 0 0", "and not both"},
             {"layer 0 1 0 0; times 5", "layers or a grid"},
             {"x 0 1 1; x 5 1 1; heights 0; velocities 1 0 0", "x: it is given twice"},
             {"layer 0 1 0 0; startTime 1 { junk }", "not braces"}})
        EXPECT_THAT(toString(loadTyped("WindField", fields).diagnostics), HasSubstr(why));
}

TEST(ATypedWindField, MayLackAHeight) {
    const LoadResult loaded = loadTyped("WindField", "heights -999999 100; velocities 50 0 0  2 0 0");
    EXPECT_EQ(dynamic_cast<WindField&>(*loaded.object).sample({}).x(), 2.0);
}

TEST(ATypedNodeSetting, NeedsAllItsNumbersAndMayHaveAComment) {
    const auto problemsOf = [](const std::string& value) {
        return toString(loadTyped("NodeSetting", "Name \"osgParticleLesson.wind\"\nvalue " + value + "\n").diagnostics);
    };
    EXPECT_THAT(problemsOf("5 0"), HasSubstr("osgParticleLesson.wind takes 3 numbers"));
    EXPECT_THAT(problemsOf("nan 0 0"), HasSubstr("osgParticleLesson.wind takes 3 numbers"));
    EXPECT_EQ(problemsOf("5 0 0  # A breeze."), "");
}

} // namespace
} // namespace tests
