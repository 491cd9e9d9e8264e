#include "support/Meshes.h"
#include "support/Notices.h"
#include "support/Shell.h"

#include <osgParticleLesson/Scene.h>

#include <osgDB/Archive>
#include <osgDB/ReadFile>
#include <osgDB/WriteFile>

#include <random>

namespace tests {
namespace {

/// An effect that names a texture and a model.
class OsgDbHabits : public testing::Test {
protected:
    OsgDbHabits() {
        image->allocateImage(2, 2, 1, GL_RGBA, GL_UNSIGNED_BYTE);
        std::fill_n(image->data(), 16, 200);
    }
    ~OsgDbHabits() override { osgDB::Registry::instance()->clearArchiveCache(); }

    void writeParts(const std::string& subfolder) const {
        std::filesystem::create_directories(folder / subfolder);
        ASSERT_TRUE(osgDB::writeImageFile(*image, folder / (subfolder + "/dot.png")));
        ASSERT_TRUE(osgDB::writeNodeFile(*model, folder / (subfolder + "/ground.osgb")));
    }

    static void expectWhole(const osg::ref_ptr<osg::Node>& scene, const std::string& what) {
        ASSERT_TRUE(scene) << what;
        const osg::ref_ptr<ParticleNode> node = findParticleNodes(*scene).at(0);
        EXPECT_EQ(toString(node->getDiagnostics()), "") << what;
        const std::vector<Particle> particles = particlesAt(node->getEffect(), 0.1);
        ASSERT_EQ(particles.size(), 5U) << what;
        EXPECT_NEAR(particles[0].position.z(), 7.0, 1e-5) << what;
    }

    static void expectBothReaders(const std::string& path, const osgDB::Options* options = nullptr) {
        expectWhole(osgDB::readRefNodeFile(path, options), path);
        const LoadResult loaded = loadFile(path, options);
        EXPECT_EQ(toString(loaded.diagnostics), "");
        expectWhole(makeNode(loaded.object), path);
    }

    void expectToStandAlone(const std::vector<std::string>& written) const {
        std::filesystem::remove_all(folder / "a");
        for (const std::string& path : written) expectBothReaders(path);
    }

    Outcome shell(const std::string& script) const {
        return runScript(folder, "PATH=" BUILD_DIR "/bin:$PATH\n" + script);
    }

    TemporaryFolder folder;
    osg::ref_ptr<osg::Image> image = new osg::Image;
    osg::ref_ptr<osg::Geometry> model = terrain(1, 2.0F, [](float, float) { return 7.0F; });
    std::string file = folder.write(
        "a/effect.osgt", effectFile("emitter { texture dot.png; Burst { count 5 }; MeshShape { mesh ground.osgb } }"));
};

TEST_F(OsgDbHabits, AnEffectOrAnEmitterLoadsFromAGzFile) {
    writeParts("a");
    const osg::ref_ptr<Effect> effect = loadEffect(file);
    ASSERT_TRUE(osgDB::writeObjectFile(*effect, folder / "a/written.osgb.gz"));
    ASSERT_TRUE(osgDB::writeObjectFile(*effect->getEmitters()[0], folder / "a/emitter.osgt"));
    ASSERT_EQ(shell("gzip a/effect.osgt a/emitter.osgt && particletool check --strict a/*.gz").status, 0);
    for (const char* name : {"a/effect.osgt.gz", "a/emitter.osgt.gz", "a/written.osgb.gz"})
        expectBothReaders(folder / name);
}

TEST_F(OsgDbHabits, AnEffectLoadsFromAnArchiveWithTheFilesBesideIt) {
    writeParts("a");
    const osg::ref_ptr<Effect> effect = loadEffect(file);
    const osg::ref_ptr<osgDB::Archive> archive = osgDB::openArchive(folder / "all.osga", osgDB::ReaderWriter::CREATE);
    ASSERT_TRUE(archive->writeObject(*effect, "fx/effect.osgb").success());
    ASSERT_TRUE(archive->writeImage(*image, "fx/dot.png").success());
    ASSERT_TRUE(archive->writeNode(*model, "fx/ground.osgb").success());
    archive->close();
    osgDB::Registry::instance()->clearArchiveCache();
    std::filesystem::remove_all(folder / "a");
    expectBothReaders(folder / "all.osga/fx/effect.osgb");
    expectBothReaders(folder / "all.osga");
    EXPECT_EQ(shell("particletool check --strict all.osga/fx/effect.osgb").error, "");
}

TEST_F(OsgDbHabits, FilesAreFoundAlongThePathList) {
    writeParts("elsewhere");
    const osg::ref_ptr listed = new osgDB::Options;
    listed->getDatabasePathList().push_back(folder / "elsewhere");
    expectBothReaders(file, listed);
}

TEST_F(OsgDbHabits, FilesAreFoundThroughTheHostsFindCallback) {
    writeParts("elsewhere");
    struct Finder : osgDB::FindFileCallback {
        std::string findDataFile(const std::string& name, const osgDB::Options* options,
                                 osgDB::CaseSensitivity sensitivity) override {
            return FindFileCallback::findDataFile(
                name == "dot.png" || name == "ground.osgb" ? where + "/" + name : name, options, sensitivity);
        }
        std::string where;
    };
    const osg::ref_ptr finder = new Finder;
    finder->where = folder / "elsewhere";
    const osg::ref_ptr finding = new osgDB::Options;
    finding->setFindFileCallback(finder);
    expectBothReaders(file, finding);
}

TEST_F(OsgDbHabits, FilesAreSuppliedByTheHostsReadCallback) {
    struct Supplier : osgDB::ReadFileCallback {
        osgDB::ReaderWriter::ReadResult readImage(const std::string& /*name*/,
                                                  const osgDB::Options* /*options*/) override {
            return image.get();
        }
        osgDB::ReaderWriter::ReadResult readNode(const std::string& name, const osgDB::Options* options) override {
            return name == "ground.osgb" ? model.get() : ReadFileCallback::readNode(name, options);
        }
        osg::ref_ptr<osg::Image> image;
        osg::ref_ptr<osg::Node> model;
    };
    const osg::ref_ptr supplier = new Supplier;
    supplier->image = image;
    supplier->model = model;
    const osg::ref_ptr supplying = new osgDB::Options;
    supplying->setReadFileCallback(supplier);
    expectBothReaders(file, supplying);
    EXPECT_EQ(osgDB::Registry::instance()->getReadFileCallback(), nullptr);
}

TEST_F(OsgDbHabits, AMissingTextureIsReportedOnceThroughNotifyToAHostThatHasOnlyOsgDb) {
    writeParts("a");
    ASSERT_TRUE(osgDB::writeNodeFile(*osgDB::readRefNodeFile(file), folder / "a/node.osgb"));
    std::filesystem::remove(folder / "a/dot.png");
    for (const std::string& path : {file, folder / "a/node.osgb"}) {
        const Notices notices;
        EXPECT_THAT(toString(loadFile(path).diagnostics), HasSubstr("cannot find 'dot.png'"));
        EXPECT_EQ(notices.text(), "");
        EXPECT_TRUE(osgDB::readRefNodeFile(path));
        EXPECT_THAT(notices.text(), HasSubstr("cannot find 'dot.png'"));
        EXPECT_EQ(notices.text().find("dot.png"), notices.text().rfind("dot.png"));
    }
}

TEST_F(OsgDbHabits, WriteImageHintMakesAFileThatStandsAlone) {
    writeParts("a");
    std::vector<std::string> written;
    for (const std::string hint : {"IncludeData", "IncludeFile", "WriteOut"}) {
        std::filesystem::create_directory(folder / hint);
        const osg::ref_ptr options = new osgDB::Options("WriteImageHint=" + hint);
        EXPECT_TRUE(osgDB::writeNodeFile(*osgDB::readRefNodeFile(file),
                                         written.emplace_back(folder / (hint + "/node.osgb")), options));
        EXPECT_EQ(
            toString(saveFile(*loadEffect(file), written.emplace_back(folder / (hint + "/effect.osgx")), options)), "");
    }
    expectToStandAlone(written);
}

TEST_F(OsgDbHabits, PackMakesAFileThatStandsAlone) {
    writeParts("a");
    ASSERT_EQ(shell("particletool convert --pack a/effect.osgt packed.osgt").error, "");
    expectToStandAlone({folder / "packed.osgt"});
}

TEST_F(OsgDbHabits, TheObjectCacheSharesANodeOnlyThroughPlainOsgDb) {
    writeParts("a");
    ASSERT_TRUE(osgDB::writeNodeFile(*osgDB::readRefNodeFile(file), folder / "a/node.osgt"));
    const osg::ref_ptr options = new osgDB::Options;
    options->setObjectCacheHint(osgDB::Options::CACHE_ALL);
    for (const std::string& path : {file, folder / "a/node.osgt"}) {
        const osg::ref_ptr<osg::Node> shared = osgDB::readRefNodeFile(path, options);
        EXPECT_EQ(osgDB::readRefNodeFile(path, options), shared);
        findParticleNodes(*shared).at(0)->advance(5.0);
        for (const osg::ref_ptr<osg::Node>& fresh :
             {makeNode(loadFile(path, options).object), makeNode(shared),
              makeNode(osgDB::readRefObjectFile(path, options)), osg::ref_ptr(osg::clone(shared.get()))}) {
            EXPECT_EQ(findParticleNodes(*fresh).at(0)->getSimulation().getTime(), 0.0);
            expectWhole(fresh, path);
        }
    }
    osgDB::Registry::instance()->clearObjectCache();
}

TEST_F(OsgDbHabits, StrictPassesOnlyWhatOsgDbLoads) {
    const osg::ref_ptr scene = new osg::Group;
    scene->addChild(new ParticleNode(parseEmitter("Rate")));
    ASSERT_TRUE(osgDB::writeNodeFile(*scene, folder / "scene.osgt"));
    const std::vector<std::string> samples{effectFile("emitter { Rate }"), readText(folder / "scene.osgt")};
    const std::vector<std::pair<std::string, std::string>> slips{{"#Ascii", "\n#Ascii"},
                                                                 {"#Ascii", "\xEF\xBB\xBF#Ascii"},
                                                                 {"Object\n", "Scene\n"},
                                                                 {"Scene \n", "Object\n"},
                                                                 {" {", "{"},
                                                                 {"\n", "\r\n"},
                                                                 {"\n", "\r"},
                                                                 {"\n", "\n\n"},
                                                                 {"\n", " # Why.\n"},
                                                                 {" ", "\t"},
                                                                 {"\n", " "},
                                                                 {"#Version 161", ""}};
    std::mt19937 random(16);
    int passed = 0;
    for (std::size_t round = 0; round < 4 * slips.size(); ++round) {
        std::string text = samples[round % 2];
        const auto& [from, to] = slips[round / 4];
        for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
            if (round % 4 < 2 || random() % 2 == 0) text.replace(at, from.size(), to);
        const std::string path = folder.write("slip.osgt", text);
        const Outcome outcome = shell("particletool check --strict slip.osgt");
        if (outcome.status != 0) {
            EXPECT_THAT(outcome.error, HasSubstr("slip.osgt")) << text;
            continue;
        }
        ++passed;
        const osg::ref_ptr<osg::Node> node = osgDB::readRefNodeFile(path);
        EXPECT_TRUE(node && findParticleNodes(*node).size() == 1) << text;
    }
    EXPECT_GT(passed, 15);
}

TEST_F(OsgDbHabits, TheMessageNamesAnEncodingOrACommentThatCannotBeRead) {
    folder.write("plain.osgt", effectFile("emitter { Rate }"));
    EXPECT_THAT(shell("iconv -t UTF-16 plain.osgt >wide.osgt; particletool check wide.osgt").error,
                HasSubstr("UTF-16"));
    EXPECT_THAT(toString(loadFile(folder.write("slash.osgt", effectFile("emitter {\nRate // Births.\n}"))).diagnostics),
                HasSubstr("slash.osgt:9: error: '//' does not start a comment"));
}

TEST_F(OsgDbHabits, AMeshOfOver64MebibytesLoadsAsItWasSaved) {
    const osg::ref_ptr<Effect> effect = parseEmitter("Burst { count 50 }");
    effect->getEmitters()[0]->addModule("MeshShape",
                                        {{"mesh", terrain(560, 1.0F, [](float x, float y) { return x * y; })}});
    ASSERT_EQ(toString(saveFile(*effect, folder / "large.osgb")), "");
    ASSERT_GT(std::filesystem::file_size(folder / "large.osgb"), 64U << 20U);
    EXPECT_EQ(hashAt(loadEffect(folder / "large.osgb"), 0.1), hashAt(effect, 0.1));
}

} // namespace
} // namespace tests
