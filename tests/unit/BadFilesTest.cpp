#include "support/Effects.h"
#include "support/Notices.h"

#include <osgDB/ReadFile>

namespace tests {
namespace {

struct Mistake {
    const char* body;
    int line;
    const char* cause;
    bool isInvalidValue = false; ///< A host could have set it, so the object loads, with the error.
};

const std::vector<Mistake> mistakes{
    {"emitter {\n Rate { perSecnd 5 }\n}", 9,
     "unknown field 'perSecnd' (did you mean 'perSecond'?); allowed: perSecond"},
    {"emitter {\n\n Rat { }\n}", 10, "unknown module 'Rat' (did you mean 'Rate'?)"},
    {"emitter {\n capacity 0\n}", 9, "capacity: 0 is out of range; allowed: 1 to 16777216", true},
    {"emitter { capacity 1.5 }", 8, "1.5 is not a whole number", true},
    {"emitter { Drag {\n linear nan } }", 9, "linear: 'nan' is not a finite number"},
    {"emitter { Drag { linear abc } }", 8, "unknown name 'abc'", true},
    {"emitter { Drag { linear 1,5 } }", 8, "write decimals with a point"},
    {"emitter { Drag { linear 1 2 } }", 8, "it needs 1 number, not 2", true},
    {"emitter { Drag { linear random(3 1) } }", 8, "lower end first", true},
    {"emitter { Size { width curve(life 0: 1) } }", 8, "'life' cannot be used here: this field is worked out at birth",
     true},
    {"emitter { blend add }", 8, "allowed: translucent, additive, opaque, factors or haze", true},
    {"emitter { depthTest yes }", 8, "allowed: true or false", true},
    {"step 0.1\nstep 0.2", 9, "step: it is given twice"},
    {"parameter a 1 range -1 1\nemitter { Drag { linear a } }", 9, "it can reach -1, which is out of range", true},
    {"parameter a 1 range 1 2\nemitter { Drag { linear -1/a } }", 9, "it can reach -1", true},
    {"\nparameter a 7 range 0 1", 9, "7 is out of range; allowed: 0 to 1", true},
    {"parameter a 1", 8, "parameter NAME DEFAULT range"},
    {"key Shift trigger a", 8, "unknown key 'Shift'", true},
    {"key a add b 1", 8, "unknown parameter 'b'", true},
    {"emiter { }", 8, "did you mean 'emitter'"},
    {"parameter a 1 range 0 2\nkey a set a 7", 9, "7 is out of range; allowed: 0 to 2", true},
    {"FormatVersion 1", 8, "it is given twice"},
};

TEST(BadFiles, TheCheckedLoaderGivesFileLineAndCause) {
    const TemporaryFolder folder;
    for (const Mistake& mistake : mistakes) {
        const std::string path = folder.write("bad.osgt", effectFile(mistake.body));
        const LoadResult loaded = loadFile(path);
        EXPECT_EQ(loaded.object.valid(), mistake.isInvalidValue) << mistake.body;
        EXPECT_THAT(toString(loaded.diagnostics),
                    testing::AllOf(testing::StartsWith(path + ":" + std::to_string(mistake.line) + ": error: "),
                                   HasSubstr(mistake.cause)));
    }
}

TEST(BadFiles, OsgDbGivesTheCause) {
    const TemporaryFolder folder;
    for (const Mistake& mistake : mistakes) {
        const std::string path = folder.write("bad.osgt", effectFile(mistake.body));
        osgDB::Registry& registry = *osgDB::Registry::instance();
        for (const bool asNode : {false, true}) {
            const Notices log;
            auto result = asNode ? registry.readNode(path, nullptr) : registry.readObject(path, nullptr);
            EXPECT_EQ(result.validObject(), mistake.isInvalidValue) << mistake.body;
            EXPECT_THAT(mistake.isInvalidValue ? log.text() : result.message(), HasSubstr(mistake.cause));
        }
    }
}

std::string errorsOf(const std::string& text, const std::string& name = "bad.osgt") {
    const LoadResult loaded = loadFile(TemporaryFolder().write(name, text));
    return loaded.object ? "it loads" : toString(loaded.diagnostics);
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    return text.replace(text.find(from), from.size(), to);
}

const std::string sceneHeader = "#Ascii Scene\n#Version 161\n#Generator OpenSceneGraph 3.6.5\n\n";

TEST(BadFiles, ANewerVersionIsRefusedInEveryEncoding) {
    const TemporaryFolder folder;
    for (const char* name : {"new.osgt", "new.osgb", "new.osgx"}) {
        saveFile(*parseEmitter("Rate"), folder / name);
        EXPECT_THAT(errorsOf(replaced(readText(folder / name), "FormatVersion 3", "FormatVersion 4"), name),
                    HasSubstr("FormatVersion '4' is newer than this library reads; allowed: 1 to 3"));
    }
    EXPECT_THAT(errorsOf(replaced(effectFile("step 0.1"), "FormatVersion 3", "")),
                HasSubstr("FormatVersion is missing"));
}

TEST(BadFiles, WhatHangsOrCrashesOsgDbIsCaughtFirst) {
    EXPECT_THAT(errorsOf(effectFile("Name \"open\nemitter \"a\" { }")), HasSubstr(":8: error: a quote is not closed"));
    EXPECT_THAT(errorsOf(effectFile("emitter {")), HasSubstr("is never closed"));
    EXPECT_THAT(errorsOf(effectFile(std::string(1000, '{'))), HasSubstr("nested too deeply"));
    EXPECT_THAT(errorsOf(sceneHeader + "osg::Group {\nUniqueID 1\nChildren 4000000000 {\n}\n}"),
                HasSubstr(":7: error: Children: the count"));
    EXPECT_THAT(errorsOf(sceneHeader + "osg::Group {\nUniqueID 1\nChildren 1 {\nosg::Group {\nUniqueID 1\n}\n}\n}"),
                HasSubstr(":9: error: UniqueID '1' is that of an object which holds"));
    EXPECT_THAT(errorsOf(sceneHeader + "osg::Grop {\nUniqueID 1\n}"),
                HasSubstr(":5: error: unknown class 'osg::Grop'"));
    EXPECT_THAT(errorsOf("hello"), HasSubstr(":1: error: this line of an .osgt file must be like '#Ascii Object'"));
    EXPECT_THAT(errorsOf(""), HasSubstr("it is empty"));
    EXPECT_THAT(toString(loadFile("missing.osgt").diagnostics), HasSubstr("missing.osgt: error: no such file"));
}

TEST(BadFiles, ANoBreakSpaceIsNamed) {
    const std::string space = "\xC2\xA0";
    EXPECT_THAT(errorsOf(effectFile(space + "step 0.1")), HasSubstr(":8: error: it has a no-break space"));
    EXPECT_THAT(errorsOf(effectFile("step" + space + "0.1")), HasSubstr(":8: error: it has a no-break space"));
    EXPECT_THAT(errorsOf(sceneHeader + "osg::Group {\n" + space + "UniqueID 1\n}"),
                HasSubstr(":6: error: it has a no-break space"));
    EXPECT_THAT(errorsOf(effectFile("description \"a" + space + "b\"; stepp 1")), HasSubstr("unknown field 'stepp'"));
}

TEST(BadFiles, StockFieldsAreCheckedToo) {
    const std::string node = sceneHeader + "osgParticleLesson::ParticleNode {\nUniqueID 1\nFormatVersion 1\n";
    for (const char* field : {"NodeMask banana", "CullingActive true", "Name My Effect", "Name Foo; seed 3",
                              "Descriptions 3 { \"a\" }", "seed 1; seed 2", "InitialBound { Center 0 }"})
        EXPECT_THAT(errorsOf(node + field + "\n}"), HasSubstr(":8: error")) << field;
    for (const char* field : {"Name { Foo }", "Name { \"Foo\" }; seed 3"})
        EXPECT_THAT(errorsOf(node + field + "\n}"), HasSubstr(":8: error: Name: it takes text in double quotes"));
    EXPECT_THAT(errorsOf(sceneHeader + "osg::MatrixTransform {\nUniqueID 1\nMatrix { 1 0 0 }\n}"),
                HasSubstr("16 finite numbers"));
}

TEST(BadFiles, XmlIsCheckedToo) {
    const TemporaryFolder folder;
    saveFile(*parseEmitter("Rate", "step 0.5"), folder / "a.osgx");
    EXPECT_THAT(
        errorsOf(replaced(readText(folder / "a.osgx"), "<Line attribute=\"&quot;step", "<Lime attribute=\"&quot;step"),
                 "a.osgx"),
        HasSubstr("<Line> elements"));
}

TEST(BadFiles, ARefillBeyondTheCapacityGivesAWarning) {
    EXPECT_THAT(toString(parseEmitter("Refill { count 50000 }")->validate()),
                HasSubstr("warning: Refill: its count is more than"));
}

TEST(BadFiles, AnErrorDeepInASceneHasItsLine) {
    const std::string node =
        "osg::Group {\nUniqueID 1\nChildren 1 {\nosgParticleLesson::ParticleNode {\nUniqueID 2\nFormatVersion "
        "1\nSETTING\n"
        "effect {\nosgParticleLesson::Effect {\nUniqueID 3\nFormatVersion 1\nstep 0.5\n}\n}\n}\n}\n}";
    EXPECT_THAT(errorsOf(sceneHeader + replaced(node, "step 0.5", "step 5")),
                HasSubstr(":16: error: step: 5 is out of range"));
    EXPECT_THAT(errorsOf(sceneHeader + replaced(node, "SETTING", "set flow 1")),
                HasSubstr(":11: error: set: unknown parameter 'flow'"));
    EXPECT_THAT(errorsOf(sceneHeader + replaced(node, "SETTING", "seed -1")),
                HasSubstr(":11: error: seed: it takes a whole number"));
}

TEST(BadFiles, AFileCutShortIsAnError) {
    const TemporaryFolder folder;
    for (const char* name : {"cut.osgt", "cut.osgb", "cut.osgx"}) {
        saveFile(*loadEffect(dataPath("effects/lesson19.osgt")), folder / name);
        const std::string whole = readText(folder / name);
        for (std::size_t size = 1; size + 3 < whole.size(); size += 37)
            ASSERT_THAT(errorsOf(whole.substr(0, size), name), HasSubstr("error")) << name << size;
    }
}

TEST(BadFiles, WhatOnlyTheCheckedLoaderReadsGivesAWarning) {
    const TemporaryFolder folder;
    for (const std::string& text : {"\xEF\xBB\xBF" + effectFile(""), replaced(effectFile(""), "Effect {", "Effect{"),
                                    replaced(effectFile(""), "\n\n", "\n# A note\n")}) {
        const LoadResult loaded = loadFile(folder.write("odd.osgt", text));
        EXPECT_TRUE(loaded.object);
        EXPECT_THAT(toString(loaded.diagnostics), HasSubstr("osgviewer cannot open"));
    }
    const LoadResult misspelt =
        loadFile(folder.write("odd.osgt", sceneHeader + "osg::Group {\nUniqueID 1\nNodeMsk 0x1\n}"));
    EXPECT_THAT(toString(misspelt.diagnostics),
                HasSubstr(":7: warning: osg::Group may lose its fields from here on: unknown field 'NodeMsk'"));
}

TEST(BadFiles, AFailedSaveLeavesTheOldFile) {
    const TemporaryFolder folder;
    const std::string path = folder.write("old.osgt", "precious");
    const osg::ref_ptr<Effect> effect = parseEmitter("Rate");
    EXPECT_THAT(toString(saveFile(*effect, folder / "none/new.osgt")), HasSubstr("No such file or directory"));
    EXPECT_THAT(toString(saveFile(*effect, folder / "new.ive")), HasSubstr("allowed: .osgt, .osgb or .osgx"));
    EXPECT_THAT(toString(saveFile(*effect->getEmitters()[0]->getModules()[0], path)), HasSubstr("not alone"));
    EXPECT_EQ(readText(path), "precious");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder / ""), {}), 1);
}

} // namespace
} // namespace tests
