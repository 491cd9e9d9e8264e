#include "imports/Imports.h"

#include <osgDB/ReadFile>

#include <clocale>
#include <regex>

namespace tests {

namespace {

const std::string cleanScript = R"(particle_system Jet
{
    quota 500
    cull_each true
    material Soft/Spark
    // COMMENT
    emitter Point
    {
        emission_rate 90.5
        velocity_min 2.5
        velocity_max 4
        angle 20
    }
    affector LinearForce
    {
        force_vector 0 -9.5 0
    }
}
)";

const std::string sparkMaterial = "material Soft/Spark { technique { pass { lighting off scene_blend src_alpha one "
                                  "depth_write off\ntexture_unit { texture spark.png } } } }";

std::string replaced(const std::string& text, const std::string& pattern, const std::string& with) {
    return std::regex_replace(text, std::regex(pattern), with);
}

std::string asUtf16(const std::string& text, bool isBigEndian) {
    std::string bytes = isBigEndian ? "\xFE\xFF" : "\xFF\xFE";
    for (const char each : text) bytes += isBigEndian ? std::string{'\0', each} : std::string{each, '\0'};
    return bytes;
}

class Grammar : public testing::Test {
protected:
    Grammar() {
        folder.write("my media/spark.material", sparkMaterial);
        folder.write("my media/spark.png", readText(dataPath("effects/flake.png")));
        cleanHash = hashAt(importPath(folder.write("my media/clean.particle", cleanScript)).effect, 1.0);
    }

    void expectAsClean(const std::string& text, const std::string& name = "my media/other.particle") {
        const Import imported = importPath(folder.write(name, text));
        ASSERT_EQ(imported.messages, "") << text;
        EXPECT_EQ(hashAt(imported.effect, 1.0), cleanHash) << text;
        EXPECT_EQ(imported.effect->getEmitters()[0]->get("texture").text, "spark.png");
        EXPECT_EQ(imported.effect->getEmitters()[0]->get("blend").text, "additive");
    }

    TemporaryFolder folder;
    std::uint64_t cleanHash = 0;
};

TEST_F(Grammar, FilesAsPeopleSaveThemGiveTheCleanResult) {
    EXPECT_EQ(particlesAt(importText(cleanScript).effect, 2.0).size(), 181U);
    for (const std::string& text :
         {replaced(cleanScript, "\n", "\r\n"), replaced(cleanScript, "\n", "\r"), "\xEF\xBB\xBF" + cleanScript,
          asUtf16(cleanScript, false), asUtf16(cleanScript, true), asUtf16(cleanScript, false).substr(2),
          replaced(cleanScript, "COMMENT", "\xD1\xA9\x81\x7B\x81\x5C"),
          replaced(cleanScript, "// COMMENT", "/* caf\xE9 {\n */"), replaced(cleanScript, " +", "\t"),
          replaced(cleanScript, "(// COMMENT)?\\s+", " "), replaced(cleanScript, "\\s*([{}])\\s*", "$1"),
          cleanScript.substr(0, cleanScript.size() - 1), replaced(cleanScript, "particle_system ", ""),
          replaced(cleanScript, "0 -9.5 0", "+0, -9.5f, 0"), replaced(cleanScript, "Soft/Spark", "\"Soft/Spark\"")})
        expectAsClean(text);
    expectAsClean(replaced(cleanScript, " ", "\xC2\xA0"));
    for (const char* name : {"my media/JET.PARTICLE", "my media/jet.pu", "my media/jet.txt", "above.particle"})
        expectAsClean(cleanScript, name);
    for (const char* texture : {"SPARK.Png", "..\\\\old\\\\spark.png", "C:\\\\Art\\\\Spark.png"}) {
        folder.write("my media/spark.material", replaced(sparkMaterial, "spark.png", texture));
        expectAsClean(cleanScript);
    }
}

TEST_F(Grammar, ADecimalCommaLocaleChangesNothing) {
    struct Commas : std::numpunct<char> {
        char do_decimal_point() const override { return ','; }
    };
    const std::locale usual = std::locale::global(std::locale(std::locale::classic(), new Commas));
    std::setlocale(LC_NUMERIC, "de_DE.UTF-8"); // Where it is installed.
    expectAsClean(cleanScript);
    expectToSurviveSaving(*importPath(folder / "my media/clean.particle").effect);
    std::locale::global(usual);
    std::setlocale(LC_NUMERIC, "C");
}

TEST_F(Grammar, AnImportedParentWithVariablesGivesTheCleanResult) {
    folder.write(
        "my media/base.particle",
        "abstract particle_system Base { quota 5\nset $rate 1\nmaterial Soft/Spark\n"
        "emitter Box { emission_rate $rate velocity 4 angle 20 }\naffector LinearForce { force_vector $down } }");
    expectAsClean("import * from \"BASE.particle\"\nset $down \"0 -9.5 0\"\nparticle_system Jet : Base { quota "
                  "500\nset $rate 90.5\nemitter Point { velocity_min 2.5 } }");
}

TEST_F(Grammar, AnAliasGivesTheCleanResult) {
    folder.write("my media/parts.pua", "alias { affector LinearForce Fall { force_vector 0 -9.5 0 } }");
    expectAsClean(replaced(cleanScript, "affector LinearForce[^}]*\\}", "use_alias Fall"));
}

TEST_F(Grammar, AnInheritedMaterialGivesTheCleanResult) {
    folder.write("my media/spark.material", "material Plain { technique { pass Main { lighting off depth_write off "
                                            "texture_unit { texture_alias Skin } } } }\n"
                                            "material Soft/Spark:Plain { set_texture_alias Skin spark.png\ntechnique { "
                                            "pass M* { scene_blend src_alpha one } } }");
    expectAsClean(cleanScript);
}

TEST_F(Grammar, WhatIsSkippedOrGuessedGivesOneWarningWithItsLine) {
    const std::map<std::pair<std::string, std::string>, std::string> cases{
        {{"angle 20", "angle 1,5"}, ":12: warning: 'angle' has the ambiguous number '1,5', which is read as 1"},
        {{"angle 20", "angle wide"}, ":12: warning: 'angle' is skipped, because 'wide' is not a usable number"},
        {{"angle 20", "angle nan"}, ":12: warning: 'angle' is skipped"},
        {{"angle 20", "sparkle very much indeed"}, ":12: warning: 'sparkle' is unknown in 'emitter Point'"},
        {{"Jet", "Jet : Gone"}, ":1: warning: cannot find the parent 'Gone'"},
        {{"LinearForce", "MyGameWind"}, ":14: warning: 'affector MyGameWind' is an unknown type"},
        {{"0 -9.5 0", "0 -9.5"}, ":16: warning: 'force_vector' is skipped, because it needs 3 numbers"},
        {{"quota 500", "quota 1e12"},
         ":1: warning: 'particle_system Jet' is approximated: its capacity is held within"},
        {{"Soft/Spark", "Gone"}, ":5: warning: 'material' cannot find the material 'Gone' near the script"},
        {{"\\}\n$", ""}, ":1: warning: a '}' is missing"}};
    for (const auto& [change, message] : cases) {
        const Import imported =
            importPath(folder.write("my media/odd.particle", replaced(cleanScript, change.first, change.second)));
        EXPECT_THAT(imported.messages,
                    testing::AllOf(HasSubstr("odd.particle" + message), testing::Not(HasSubstr("\n"))));
        EXPECT_FALSE(particlesAt(imported.effect, 1.0).empty());
    }
    folder.write("my media/spark.material", replaced(sparkMaterial, "spark.png", "gone.png"));
    const Import imported = importPath(folder / "my media/clean.particle");
    EXPECT_THAT(imported.messages,
                HasSubstr("spark.material:2: warning: 'texture' cannot find the texture 'gone.png'"));
    EXPECT_EQ(imported.effect->getEmitters()[0]->get("sprite").text, "glow");
}

TEST_F(Grammar, CyclesAreRefused) {
    folder.write("b.particle", "\nimport * from a.particle");
    EXPECT_THAT(importPath(folder.write("a.particle", "import * from b.particle\n" + cleanScript)).messages,
                HasSubstr("b.particle:2: error: importing 'a.particle' makes a cycle"));
    EXPECT_THAT(importText("particle_system A : B { }\nparticle_system B : A { }").messages,
                HasSubstr(":1: error: 'A' inherits from itself"));
}

TEST_F(Grammar, RunawaysAreRefused) {
    std::string doubling = "particle_system Top : S0 { }\n";
    for (int level = 0; level < 40; ++level)
        doubling += replaced("particle_system S" + std::to_string(level) + " : N N { quota 1 }\n", "N",
                             "S" + std::to_string(level + 1));
    EXPECT_THAT(importText(doubling + "particle_system S40 { }").messages,
                HasSubstr("error: inheritance, aliases or variables multiply it"));
    EXPECT_THAT(importText("system A " + std::string(100000, '{')).messages,
                HasSubstr("error: blocks are nested too deeply; allowed: 64"));
}

TEST_F(Grammar, AFileWithNoSystemIsRefused) {
    EXPECT_THAT(importText("// nothing").messages, HasSubstr("error: it holds no particle system"));
}

class ThreeSystems : public Grammar {
protected:
    osg::ref_ptr<osg::Node> read(const char* options) const {
        return osgDB::readRefNodeFile(path, osg::ref_ptr(new osgDB::Options(options)));
    }

    const std::string path =
        folder.write("three.particle", "particle_system One { emitter Point { }\nparticle_system Broken { quota $none "
                                       "}\nparticle_system \"The Last\" { emitter Point { } }");
};

TEST_F(ThreeSystems, OsgDbReadsTheOneThatItsOptionsChoose) {
    EXPECT_EQ(read("")->getName(), "One");
    EXPECT_EQ(read("system=\"The Last\"")->getName(), "The Last");
    EXPECT_EQ(osgDB::readRefFile<Effect>(path, osg::ref_ptr(new osgDB::Options("effectOnly")))->getName(), "One");
}

TEST_F(ThreeSystems, ABrokenOneLosesNoOther) { EXPECT_EQ(read("allSystems")->asGroup()->getNumChildren(), 2U); }

TEST_F(ThreeSystems, ChoosingTheBrokenOneGivesItsError) {
    EXPECT_THAT(importPath(path, "Broken").messages, HasSubstr(":2: error: the variable '$none' is not set"));
}

TEST_F(ThreeSystems, AnUnknownNameListsThemAll) {
    EXPECT_THAT(importPath(path, "Two").messages, HasSubstr("it has 'One', 'Broken', 'The Last'"));
}

TEST(SnowDialect, HasTheSnowsFiguresWhateverItsExtension) {
    const Import snow = importPath(dataPath("effects/snow.particle"));
    ASSERT_EQ(snow.messages, "");
    EXPECT_EQ(particlesAt(snow.effect, 10.0).size(), 400U);
    EXPECT_EQ(particlesAt(snow.effect, 60.0).size(), 2000U);
    expectFigures(snow.effect, 10.0, {{0, 5, 26.3}, {29, 0.29, 9.0}}, 24);
    expectFigures(snow.effect, 60.0, {{0, 5, -28.7}, {35, 0.29, 44.6}}, 3);
    EXPECT_EQ(
        hashAt(importPath(TemporaryFolder().write("snow.script", readText(dataPath("effects/snow.particle")))).effect,
               3.0),
        hashAt(snow.effect, 3.0));
}

const std::map<std::string, std::string> blendOfColor{
    {"1 0.5 0 0", "additive"}, {"1 0.5 0", "additive"}, {"1 0.5 0 0.5", "translucent"}};

osg::ref_ptr<Effect> withoutMaterial(const std::string& color) {
    return importText("particle_system A { material Gone emitter Point { colour " + color + " } }").effect;
}

TEST(MissingMaterial, TheColoursChooseTheBlending) {
    for (const auto& [color, blend] : blendOfColor)
        EXPECT_EQ(withoutMaterial(color)->getEmitters()[0]->get("blend").text, blend) << color;
}

TEST(MissingMaterial, NothingIsInvisible) {
    for (const auto& [color, blend] : blendOfColor)
        EXPECT_GE(particlesAt(withoutMaterial(color), 1.0).at(0).color.a(), 0.5F) << color;
}

} // namespace

} // namespace tests
