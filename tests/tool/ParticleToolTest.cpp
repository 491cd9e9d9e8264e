#include "support/Shell.h"

#include <osgParticleLesson/ParticleNode.h>

#include <nlohmann/json.hpp>
#include <osg/MatrixTransform>
#include <osgDB/ReadFile>
#include <osgParticleLesson/Scene.h>

namespace tests {
namespace {

class ParticleTool : public testing::Test {
protected:
    Outcome tool(const std::string& arguments) {
        return runScript(folder, "env -u DISPLAY '" BUILD_DIR "/bin/particletool' " + arguments);
    }

    nlohmann::json run(const std::string& arguments) {
        const Outcome outcome = tool("run " + arguments);
        EXPECT_EQ(outcome.status, 0);
        EXPECT_EQ(outcome.error, "");
        return nlohmann::json::parse(outcome.out);
    }

    nlohmann::json lessonHash() { return run("effects/lesson19.osgt --time 1")["hash"]; }
    nlohmann::json runSplash() { return run("scenes/splash.osgt --time 4"); }

    /// Expects a picture that is white at `litX` of its middle row, and black in a corner.
    void expectRendered(const std::string& file, int litX) {
        ASSERT_EQ(tool("render " + file + " -o out.png --size 200x100").status, 0);
        const osg::ref_ptr<osg::Image> image = osgDB::readRefImageFile(folder / "out.png");
        EXPECT_EQ(image->s(), 200);
        EXPECT_EQ(image->getColor(litX, 50), osg::Vec4(1, 1, 1, 1)) << file;
        EXPECT_EQ(image->getColor(1, 98), osg::Vec4(0, 0, 0, 1)) << file;
    }

    /// Writes scene.osgt, with the nodes "left" and "right", and their emitter as config.osgb.
    void writeSceneAndConfig() {
        const osg::ref_ptr<Effect> effect = parseEmitter("Burst { count 3 }");
        const osg::ref_ptr scene = new osg::MatrixTransform(osg::Matrixd::translate(5, 0, 0));
        for (const char* name : {"left", "right"}) {
            scene->addChild(new ParticleNode(effect));
            scene->getChild(scene->getNumChildren() - 1)->setName(name);
        }
        saveFile(*scene, folder / "scene.osgt");
        saveFile(*effect->getEmitters()[0], folder / "config.osgb");
    }

    /// Writes bad.osgt, which has an error, and odd.osgt, which has a warning.
    void writeFlawedEffects() {
        folder.write("bad.osgt", effectFile("step 0"));
        folder.write("odd.osgt", effectFile("emitter { texture none.png }"));
    }

    /// Writes many.particle, with a broken system between A and B.
    void writeScript() {
        folder.write("many.particle", "particle_system A { emitter Point { } }\nparticle_system Broken { quota $none "
                                      "}\nparticle_system B { emitter Point { emission_rate 3 } }");
    }

    TemporaryFolder folder;
};

TEST_F(ParticleTool, RunPrintsWhatTheLibraryGives) {
    const nlohmann::json result =
        run("bench/fountain-100.osgt --time 3 --seed 9 --threads 2 --backend cpu --dump all.csv");
    const std::vector<Particle> particles = particlesAt(loadEffect(dataPath("bench/fountain-100.osgt")), 3.0, 9);
    EXPECT_EQ(result["time"], 3.0);
    EXPECT_EQ(result["backend"], "cpu");
    EXPECT_EQ(result["count"], 100);
    EXPECT_EQ(result["born"], 150);
    EXPECT_EQ(result["collisions"], 0);
    EXPECT_NEAR(result["mean"][2].get<double>(), momentsOf(particles).mean.z(), 1e-9);
    EXPECT_NEAR(result["spread"][0].get<double>(), momentsOf(particles).spread.x(), 1e-9);
    EXPECT_LT(result["min"][1], result["max"][1]);
    const std::string dump = readText(folder / "all.csv");
    EXPECT_THAT(dump, testing::StartsWith("emitter,id,x,y,z,vx,vy,vz,age,life,size,r,g,b,a\n0,50,"));
    EXPECT_EQ(std::count(dump.begin(), dump.end(), '\n'), 101);
}

TEST_F(ParticleTool, SeekKeepsTheHash) {
    EXPECT_EQ(run("effects/lesson19.osgt --time 1 --seek")["hash"], lessonHash());
}

TEST_F(ParticleTool, ANodeKeepsItsStartTime) {
    const osg::ref_ptr node = new ParticleNode(loadEffect(dataPath("effects/lesson19.osgt")));
    node->setStartTime(3.0);
    ASSERT_EQ(toString(saveFile(*node, folder / "late.osgt")), "");
    for (const std::string more : {"", " --seek"}) {
        EXPECT_EQ(run("late.osgt --time 2" + more)["hash"], run("effects/lesson19.osgt --time 0")["hash"]);
        EXPECT_EQ(run("late.osgt --time 4" + more)["hash"], lessonHash());
    }
}

TEST_F(ParticleTool, SetChangesTheHash) {
    EXPECT_NE(run("--set slowdown=3 --set speed_x=-5 effects/lesson19.osgt --time 1")["hash"], lessonHash());
}

TEST_F(ParticleTool, ConvertKeepsTheHash) {
    const nlohmann::json hash = lessonHash();
    EXPECT_EQ(tool("convert effects/lesson19.osgt a.osgb").status, 0);
    EXPECT_EQ(tool("convert a.osgb a.osgx").status, 0);
    EXPECT_EQ(run("a.osgx --time 1")["hash"], hash);
    EXPECT_EQ(tool("convert --node a.osgx node.osgt").status, 0);
    EXPECT_THAT(readText(folder / "node.osgt"), testing::StartsWith("#Ascii Scene"));
    EXPECT_EQ(run("node.osgt --time 1")["hash"], hash);
}

TEST_F(ParticleTool, CheckNamesTheSystemsOfScenesAndConfigs) {
    writeSceneAndConfig();
    EXPECT_EQ(tool("check scene.osgt config.osgb").out, "left\nright\nconfig\n");
}

TEST_F(ParticleTool, RunTakesASceneOrOneOfItsNodes) {
    writeSceneAndConfig();
    EXPECT_EQ(run("scene.osgt --time 0.5")["count"], 6);
    EXPECT_EQ(run("scene.osgt --time 0.5 --system right")["mean"][0], 5.0);
}

TEST_F(ParticleTool, RunTakesAConfig) {
    writeSceneAndConfig();
    EXPECT_EQ(run("config.osgb --time 0.5")["count"], 3);
    EXPECT_EQ(run("config.osgb --time 5")["count"], 0);
}

TEST_F(ParticleTool, ConvertTakesANodeOutOfAScene) {
    writeSceneAndConfig();
    EXPECT_EQ(tool("convert scene.osgt node.osgx --system right").status, 0);
    EXPECT_EQ(tool("check node.osgx").out, "right\n");
}

TEST_F(ParticleTool, RunCollidesWithTheScenesGeometry) {
    const nlohmann::json result = runSplash();
    EXPECT_EQ(result["born"], 975);
    EXPECT_GT(result["collisions"], 200);
}

TEST_F(ParticleTool, SeekKeepsTheHashOfASceneWithCollisions) {
    EXPECT_EQ(run("scenes/splash.osgt --time 4 --seek")["hash"], runSplash()["hash"]);
}

TEST_F(ParticleTool, ConvertKeepsTheScenesGeometry) {
    EXPECT_EQ(tool("convert scenes/splash.osgt whole.osgb").status, 0);
    EXPECT_EQ(run("whole.osgb --time 4")["hash"], runSplash()["hash"]);
}

TEST_F(ParticleTool, CheckWarnsOfAColliderThatWasLeftBehind) {
    EXPECT_EQ(tool("convert scenes/splash.osgt alone.osgt --system Splash").status, 0);
    EXPECT_THAT(tool("check alone.osgt").error, HasSubstr("alone.osgt: warning: collider 'crate'"));
}

TEST_F(ParticleTool, TheGpuBackEndNeedsNoDisplay) {
    const nlohmann::json cpu = run("bench/fountain-100.osgt --time 3");
    for (const std::string more : {"", " --seek"}) {
        const nlohmann::json gpu = run("bench/fountain-100.osgt --time 3 --backend gpu" + more);
        EXPECT_EQ(gpu["backend"], "gpu");
        EXPECT_EQ(gpu["count"], 100);
        EXPECT_EQ(gpu["born"], 150);
        EXPECT_NEAR(gpu["mean"][2].get<double>(), cpu["mean"][2].get<double>(), 1e-4);
    }
}

TEST_F(ParticleTool, TheBackendFieldTellsWhatAutoChose) {
    folder.write("large.osgt", effectFile("emitter { capacity 40000; Rate { perSecond 30000 } }"));

    // Mesa can be told to use its software rasteriser, and what to call it.
    const auto chosenOn = [&](const std::string& renderer) {
        const std::string command =
            "LIBGL_ALWAYS_SOFTWARE=1 __EGL_VENDOR_LIBRARY_FILENAMES=/usr/share/glvnd/egl_vendor.d/50_mesa.json "
            "force_gl_renderer=" +
            renderer;
        return runScript(folder, command + " '" BUILD_DIR "/bin/particletool' run large.osgt --time 1 --backend auto")
            .out;
    };
    EXPECT_THAT(chosenOn("llvmpipe"), HasSubstr(R"("backend":"cpu","count":30000)"));
    EXPECT_THAT(chosenOn("Card"), HasSubstr(R"("backend":"gpu","count":30000)"));
}

TEST_F(ParticleTool, RunFailsIfTheGpuCannotTakeTheEffect) {
    folder.write("full.osgt", effectFile("emitter jet { capacity 10; Rate }"));
    const Outcome refused = runScript(folder, "MESA_GL_VERSION_OVERRIDE=3.3COMPAT '" BUILD_DIR
                                              "/bin/particletool' run full.osgt --time 1 --backend gpu");
    EXPECT_EQ(refused.status, 1);
    EXPECT_THAT(refused.error,
                HasSubstr("full.osgt: error: it cannot run on the GPU: emitter 'jet' needs a capacity of 100"));
}

TEST_F(ParticleTool, RenderNeedsNoDisplay) { expectRendered("effects/lesson19.osgt", 100); }

TEST_F(ParticleTool, RenderFramesWhatHasNoView) {
    folder.write("far.osgt", effectFile("emitter { sprite square; Burst { count 1 }; Lifetime { seconds 9 }; Size { "
                                        "width 90 }; PointShape { center 100 0 0 } }"));
    expectRendered("far.osgt", 120);
}

TEST_F(ParticleTool, CheckGoesOnAfterAnError) {
    writeFlawedEffects();
    const Outcome outcome = tool("check bad.osgt odd.osgt");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.out, "odd\n");
    EXPECT_THAT(outcome.error,
                testing::AllOf(HasSubstr("bad.osgt:8: error: step"), HasSubstr("odd.osgt:8: warning: texture")));
}

TEST_F(ParticleTool, OnlyAStrictCheckFailsOnWarnings) {
    writeFlawedEffects();
    EXPECT_EQ(tool("check odd.osgt").status, 0);
    EXPECT_EQ(tool("check --strict odd.osgt").status, 1);
}

TEST_F(ParticleTool, TheShippedFilesPassAStrictCheck) {
    EXPECT_EQ(tool("check --strict '" + dataPath("") + "'{bench,effects,scenes}/*.osgt").status, 0);
}

TEST_F(ParticleTool, TellsBadUsageFromBadInput) {
    const std::string lesson = "run effects/lesson19.osgt --time ";
    const std::map<std::string, int> statuses{{"", 2},
                                              {"fly", 2},
                                              {"run a.osgt", 2},
                                              {lesson + "nan", 2},
                                              {lesson + "-1", 2},
                                              {lesson + "1 --seed -1", 2},
                                              {lesson + "1 --set zoom", 2},
                                              {"render a.osgt -o a.png --size 5", 2},
                                              {"render a.osgt -o a.png --ground nan", 2},
                                              {"render a.osgt -o a.png --sea 11", 2},
                                              {"run a.osgt --time 1", 1},
                                              {lesson + "1 --set zoom=5", 1},
                                              {lesson + "1 --set zom=5", 1},
                                              {lesson + "1 --system x", 1},
                                              {lesson + "1 --dump no/a.csv", 1},
                                              {"convert effects/lesson19.osgt a.obj", 1}};
    for (const auto& [arguments, status] : statuses) {
        const Outcome outcome = tool(arguments);
        EXPECT_EQ(outcome.status, status) << arguments;
        EXPECT_NE(outcome.error, "") << arguments;
    }
    EXPECT_THAT(tool("run --help").out, HasSubstr("--set NAME=VALUE"));
}

TEST_F(ParticleTool, TheModuleReferenceIsCurrent) {
    EXPECT_EQ(tool("modules").out, readText(SOURCE_DIR "/docs/modules.md")) << "run ./dev docs";
}

const std::string renderThreeFrames = "render effects/sparks.osgt --size 64x48 --from 0.5 --time 1.5 --frames 3 ";

TEST_F(ParticleTool, RenderPutsThePicturesOfASequenceOnASheet) {
    ASSERT_EQ(tool(renderThreeFrames + "-o each.png").status, 0);
    ASSERT_EQ(tool(renderThreeFrames + "--sheet --columns 3 -o sheet.png").status, 0);
    const osg::ref_ptr<osg::Image> sheet = osgDB::readRefImageFile(folder / "sheet.png");
    const osg::ref_ptr<osg::Image> last = osgDB::readRefImageFile(folder / "each-0003.png");
    ASSERT_EQ(sheet->s(), 3 * 64);
    for (int row = 0; row < 48; ++row)
        ASSERT_TRUE(std::equal(last->data(0, row), last->data(63, row), sheet->data(128, row)));
    EXPECT_NE(readText(folder / "each-0001.png"), readText(folder / "each-0002.png"));
}

TEST_F(ParticleTool, RenderMovesTheEffectOverTheGroundAsTheEditorDoesEvenInASeek) {
    folder.write("trail.osgt",
                 effectFile("emitter a { space world; Distance { perMeter 1 }; Lifetime { seconds 9 }; "
                            "Acceleration; GroundCollider { response stick }; Size { width 4 }; sprite square }"));
    const std::string render =
        "render trail.osgt --size 64x48 --time 3 --ground 5 --velocity '0 10 0' --eye '60 0 5' --target '0 -15 0' ";
    ASSERT_EQ(tool(render + "-o played.png").status, 0);
    ASSERT_EQ(tool(render + "--seek -o sought.png").error, "");
    const osg::ref_ptr<osg::Image> played = osgDB::readRefImageFile(folder / "played.png");
    const osg::ref_ptr<osg::Image> sought = osgDB::readRefImageFile(folder / "sought.png");
    int white = 0;
    for (int y = 0; y < 48; ++y) {
        for (int x = 0; x < 64; ++x) {
            white += played->getColor(x, y).b() > 0.95F && y < 24 ? 1 : 0;
            ASSERT_LT((played->getColor(x, y) - sought->getColor(x, y)).length(), 0.02F) << x << ", " << y;
        }
    }
    EXPECT_GT(white, 5);
}

TEST_F(ParticleTool, RenderWritesAnAnimation) {
    ASSERT_EQ(tool(renderThreeFrames + "-o all.webp").status, 0);
    EXPECT_THAT(runScript(folder, "webpmux -info all.webp").out,
                testing::AllOf(HasSubstr("Number of frames: 3"), HasSubstr(" 500 ")));
}

TEST_F(ParticleTool, EveryStepOfTheTutorialIsAnEffectWithMoreInIt) {
    const std::string page = readText(SOURCE_DIR "/docs/by-hand.md");
    std::string file;
    std::vector<int> counts;
    for (std::size_t start = 0; (start = page.find("```osgt\n", start)) != std::string::npos;) {
        start += 8;
        const std::string block = page.substr(start, page.find("```", start) - start);
        file.insert(file.empty() ? 0 : file.rfind('}'), block);
        folder.write("campfire.osgt", file);
        counts.push_back(run("campfire.osgt --time 4")["count"]);
    }
    ASSERT_EQ(counts.size(), 4U);
    EXPECT_EQ(std::adjacent_find(counts.begin(), counts.end(), std::greater_equal<>()), counts.end());
    EXPECT_EQ(run("campfire.osgt --time 4 --set intensity=0")["count"], 0);
}

TEST_F(ParticleTool, CheckGoesOnAfterABrokenSystemOfAScript) {
    writeScript();
    const Outcome checked = tool("check many.particle");
    EXPECT_EQ(checked.out, "A\nB\n");
    EXPECT_EQ(checked.status, 1);
    EXPECT_THAT(checked.error, HasSubstr("many.particle:2: error: the variable '$none'"));
}

TEST_F(ParticleTool, RunTakesTheFirstSystemOfAScript) {
    writeScript();
    EXPECT_EQ(run("many.particle --time 1")["count"], 10);
}

TEST_F(ParticleTool, ConvertTakesASystemOutOfAScript) {
    writeScript();
    EXPECT_EQ(tool("convert many.particle b.osgt --system B").status, 0);
    EXPECT_EQ(run("b.osgt --time 1")["hash"], run("many.particle --time 1 --system B")["hash"]);
}

TEST_F(ParticleTool, TakesOsgParticleScenes) {
    EXPECT_EQ(tool("convert '" SOURCE_DIR "/tests/fixtures/osgparticle.osg' jet.osgt").status, 0);
    EXPECT_THAT(readText(folder / "jet.osgt"), testing::Not(HasSubstr("osgParticle::")));
    EXPECT_EQ(run("jet.osgt --time 1")["count"], 50);
    EXPECT_EQ(tool("check '" SOURCE_DIR "/tests/fixtures/osgparticle.osg'").out, "Jet\n");
}

TEST_F(ParticleTool, ConvertKeepsEverySystemOfTheName) {
    ASSERT_EQ(tool("convert scenes/lorry.osgt fires.osgt --system Fire").status, 0);
    EXPECT_EQ(findParticleNodes(*makeNode(loadFile(folder / "fires.osgt").object)).size(), 3U);
}

const std::string boxEffect = effectFile("emitter { Rate; BoxShape }");

TEST_F(ParticleTool, NumbersAreDecimal) {
    folder.write("e.osgt", boxEffect);
    EXPECT_EQ(run("e.osgt --time 1 --seed 010"), run("e.osgt --time 1 --seed 10"));
    EXPECT_EQ(tool("run e.osgt --time 1 --seed 0x10").status, 2);
}

TEST_F(ParticleTool, ADumpCannotReplaceAnEffect) {
    folder.write("e.osgt", boxEffect);
    EXPECT_EQ(tool("run e.osgt --time 1 --dump e.osgt").status, 2);
    EXPECT_EQ(readText(folder / "e.osgt"), boxEffect);
}

TEST_F(ParticleTool, RunSaysThatItIsExact) {
    folder.write("e.osgt", boxEffect);
    EXPECT_EQ(run("e.osgt --time 1 --seed 0")["exact"], true);
}

TEST_F(ParticleTool, RunAndConvertKeepThePlaceOfANode) {
    const osg::ref_ptr place = new osg::MatrixTransform(osg::Matrixd::translate(100, 0, 0));
    place->addChild(new ParticleNode(parseEmitter("Burst { count 1 }; FollowGlobe")));
    place->getChild(0)->setName("n");
    ASSERT_FALSE(hasErrors(saveFile(*place, folder / "scene.osgt")));
    EXPECT_EQ(tool("convert scene.osgt alone.osgt --system n").status, 0);
    for (const std::string name : {"scene.osgt", "alone.osgt"})
        EXPECT_NEAR(run(name + " --time 0.5")["mean"][0], 100.0, 1e-3) << name;
}

TEST_F(ParticleTool, CheckAndConvertTakeAWindField) {
    EXPECT_EQ(tool("convert winds/eddies.osgt eddies.osgb").status, 0);
    EXPECT_EQ(tool("check --strict eddies.osgb").status, 0);
    EXPECT_THAT(tool("run eddies.osgb --time 1").error, HasSubstr("it holds no particle system"));
}

} // namespace
} // namespace tests
