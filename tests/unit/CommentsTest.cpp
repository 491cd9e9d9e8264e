#include "support/Effects.h"

#include <random>

namespace tests {
namespace {

std::string resave(const std::string& text, const std::function<void(Effect&)>& edit) {
    const TemporaryFolder folder;
    const std::string path = folder.write("own.osgt", text);
    const osg::ref_ptr<Effect> effect = loadEffect(path);
    edit(*effect);
    const osg::ref_ptr options = new osgDB::Options;
    options->setPluginStringData("commentsFrom", path);
    EXPECT_EQ(toString(saveFile(*effect, path, options)), "");
    EXPECT_EQ(hashAt(loadEffect(path), 0.5), hashAt(effect, 0.5));
    return readText(path);
}

std::string resavedAfterAnEdit() {
    return resave(
        effectFile("parameter a 1 range 0 2 # First.\nparameter b 1 range 0 2 # Second.\n"
                   "emitter one { # Head.\n capacity 10000 # The default.\n # Slows them.\n Drag { linear 2 }\n"
                   " Rate {\n  # Café { \"\n  perSecond 5\n }\n # Gone.\n Spin\n # Last.\n}"),
        [](Effect& effect) {
            effect.setParameters({effect.getParameters()[1], effect.getParameters()[0]});
            EmitterConfig& emitter = *effect.getEmitters()[0];
            emitter.setName("renamed");
            emitter.setModules({emitter.getModules()[1], emitter.getModules()[0]});
        });
}

TEST(Comments, StayWithTheirStatementsOrTheirBlockThroughAnEdit) {
    EXPECT_THAT(resavedAfterAnEdit(),
                HasSubstr("  parameter b 1 range 0 2  # Second.\n  parameter a 1 range 0 2  # First.\n  emitter "
                          "\"renamed\" {  # Head.\n"
                          "    # Café { \"\n    Rate { perSecond 5 }\n    # Slows them.\n    Drag { linear 2 "
                          "}\n    # The default.\n    # Gone.\n    # Last.\n  }\n"));
}

TEST(Comments, DoNotMoveOnASecondSave) {
    const std::string saved = resavedAfterAnEdit();
    EXPECT_EQ(resave(saved, [](Effect&) {}), saved);
}

TEST(Comments, AnywhereInAPresetAreAllKeptOnce) {
    std::mt19937 random(1);
    for (const char* name : {"fire", "explosion", "lesson19"}) {
        std::istringstream lines(readText(dataPath(std::string("effects/") + name + ".osgt")));
        std::string text;
        int count = 0;
        for (std::string line; std::getline(lines, line); text += "\r\n") {
            const bool mayHaveOne = text.find("UniqueID") != std::string::npos && line != "}";
            text += line;
            if (mayHaveOne && random() % 2 == 0)
                text += (random() % 2 == 0 ? " # <" : "\r\n# <") + std::to_string(count++) + ">";
        }
        const std::string saved = resave(text, [](Effect& effect) { effect.addEmitter(); });
        for (int index = 0; index < count; ++index) {
            const std::string mark = "<" + std::to_string(index) + ">";
            ASSERT_THAT(saved, HasSubstr(mark)) << name;
            ASSERT_EQ(saved.find(mark), saved.rfind(mark)) << name;
        }
    }
}

} // namespace
} // namespace tests
