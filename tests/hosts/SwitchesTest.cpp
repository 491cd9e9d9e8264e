#include "pictures/Hosted.h"

namespace tests {
namespace {

/// Each render module, with settings that show.
const std::map<std::string, std::string> renderSettings{{"Billboards", "pivotX 0.5; aspect 2"},
                                                        {"Fade", "alpha -1"},
                                                        {"Flipbook", "first 3; count 1"},
                                                        {"Glare", "brightness 1e5"},
                                                        {"Glow", "share 1"},
                                                        {"Grow", "width 3; height 3"},
                                                        {"Meshes", "mesh cone"},
                                                        {"NearFade", "gone 45; whole 55"},
                                                        {"Offset", "distance 1"},
                                                        {"Points", ""},
                                                        {"Resize", "factor 2"},
                                                        {"Ribbon", ""},
                                                        {"ScreenSize", "least 10; fade 20"},
                                                        {"Spin", "angle 40"},
                                                        {"Temperature", "kelvin 1400; glows true"},
                                                        {"Tint", "color 1 0 0 1"},
                                                        {"Trails", "width 2"},
                                                        {"Tube", ""},
                                                        {"Wrap", "size 120; fills level"}};

const std::string someSmoke =
    "sprite smoke; Rate { perSecond 20 }; BoxShape { size 6 1 6 }; BoxVelocity { velocity 3 0 0 }; Size { width 2 }\n";

std::string withSettings(const std::string& type, const std::string& name = {}) {
    const auto found = renderSettings.find(type);
    return type + name + " { " + (found == renderSettings.end() ? "" : found->second) + " }\n";
}

class Switches : public testing::Test {
protected:
    Switches() { host.viewer().getCamera()->setClearColor({0.3F, 0.3F, 0.3F, 1.0F}); }

    osg::ref_ptr<osg::Image> pictureOf(Effect* effect, double time = 0.5) {
        host.node->setEffect(effect);
        host.node->seek(time);
        return host.capture(0.0);
    }

    Hosted host{nodeOf(still), Backend::Cpu};
};

TEST_F(Switches, EveryModuleThatIsOffIsAsIfAbsent) {
    const osg::ref_ptr<Effect> absent = parseEmitter(someSmoke);
    const osg::ref_ptr<osg::Image> expected = pictureOf(absent);
    for (const ModuleInfo* type : Module::getTypes()) {
        const osg::ref_ptr<Effect> effect =
            parseEmitter(someSmoke + (type->stage == ModuleInfo::Stage::Render ? withSettings(type->name) : ""));
        EmitterConfig& emitter = *effect->getEmitters()[0];
        if (type->stage != ModuleInfo::Stage::Render) emitter.addModule(type->name);
        emitter.getModules().back()->set("enabled", false);
        if (emitter.getModules().back()->findProperty("do")) emitter.getModules().back()->set("do", "kill");
        EXPECT_EQ(toString(effect->validate()), "") << type->name;
        EXPECT_EQ(hashAt(effect, 0.5), hashAt(absent, 0.5)) << type->name;
        EXPECT_EQ(largestDifference(*pictureOf(effect), *expected), 0) << type->name;
    }
}

TEST_F(Switches, ARenderModuleActsFromWhenATriggerTurnsItOnOrElseWarns) {
    for (const auto& [type, settings] : renderSettings) {
        const osg::ref_ptr<Effect> switched =
            parseEmitter(someSmoke + withSettings(type, " \"m\"") + "OnTime { seconds 1; do enable; target m }");
        const osg::ref_ptr<Effect> steady =
            parseEmitter(someSmoke + withSettings(type, " \"m\"") + "OnTime { seconds 99; do stop }");
        switched->getEmitters()[0]->getModules()[4]->set("enabled", false);
        const bool isRefused = !switched->validate().empty();
        if (isRefused) EXPECT_THAT(toString(switched->validate()), HasSubstr("cannot be switched"));
        else EXPECT_LE(largestDifference(*pictureOf(switched, 1.5), *pictureOf(steady, 1.5)), 1) << type;
        steady->getEmitters()[0]->getModules()[4]->set("enabled", false);
        EXPECT_LE(largestDifference(*pictureOf(switched), *pictureOf(steady)), 1) << type;
    }
}

TEST_F(Switches, EachOfAnyPairOfRenderModulesShowsOrWarns) {
    std::vector<std::string> types;
    for (const ModuleInfo* type : Module::getTypes())
        if (type->stage == ModuleInfo::Stage::Render) types.push_back(type->name);
    // A Light shows only on other things, and Thin only from afar. Marks would be edge on, and have the next test.
    for (const char* const unseen : {"Light", "Thin", "Mark"})
        types.erase(std::find(types.begin(), types.end(), unseen));
    ASSERT_EQ(types.size(), renderSettings.size());
    for (const std::string& first : types) {
        for (const std::string& second : types) {
            if (first >= second) continue;
            const osg::ref_ptr<Effect> effect =
                parseEmitter(someSmoke + withSettings(first) + withSettings(second) + "Lifetime");
            if (!effect->validate().empty()) continue;
            const osg::ref_ptr<osg::Image> both = pictureOf(effect);
            for (const std::size_t index : {4, 5}) {
                // A point looks just like a plain billboard.
                if ((index == 4 ? first : second) == "Points") continue;
                const osg::ref_ptr<Effect> without = osg::clone(effect.get(), osg::CopyOp::DEEP_COPY_ALL);
                without->getEmitters()[0]->getModules()[index]->set("enabled", false);
                EXPECT_GT(largestDifference(*pictureOf(without), *both), 0)
                    << first << " and " << second << " without " << index;
            }
        }
    }
}

TEST_F(Switches, EachRenderModuleShowsOnMarksOrIsReported) {
    host.mover->setMatrix(osg::Matrixd::rotate(osg::PI_2, osg::X_AXIS));
    const osg::ref_ptr<osg::Image> plain = pictureOf(parseEmitter(someSmoke + "Mark"));
    for (const auto& [type, settings] : renderSettings) {
        const osg::ref_ptr<Effect> effect = parseEmitter(someSmoke + withSettings(type));
        effect->getEmitters()[0]->addModule("Mark");
        EXPECT_TRUE(!effect->validate().empty() || largestDifference(*pictureOf(effect), *plain) > 0) << type;
    }
}

TEST(Conflicts, AreWarnedOfAndWhatWorksIsNot) {
    for (const auto& [modules, warning] : std::map<std::string, std::string>{
             {"Billboards { pivotX 1 }; Ribbon", "the Ribbon after it replaces"},
             {"BoxShape; SphereShape", "the SphereShape after it replaces the position"},
             {"Wrap; SphereCollider", "the SphereCollider acts where particles are simulated"},
             {"Wrap; KillBox", "the KillBox acts where particles are simulated"},
             {"blend opaque; softness 1", "opaque particles cannot fade"}})
        EXPECT_THAT(toString(parseEmitter("Rate; " + modules)->validate()), HasSubstr(warning));
    for (const std::string modules : {"RadialVelocity; ConeVelocity { around velocity }",
                                      "BoxVelocity; Size { width curve(speed 0: 1 1: 2) }; ConeVelocity",
                                      "Wrap { fills level }; PlaneCollider", "BoxShape; RadialVelocity; PointShape"})
        EXPECT_EQ(toString(parseEmitter("Rate; " + modules)->validate()), "");
}

} // namespace
} // namespace tests
