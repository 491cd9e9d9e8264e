#include "viewer/Editor.h"

#include <QApplication>
#include <QMessageBox>
#include <QProcess>
#include <QPushButton>
#include <QStandardPaths>
#include <QToolButton>
#include <osgDB/WriteFile>

#include <csignal>

namespace tests {
namespace {

class KeepingWork : public Editor {
protected:
    KeepingWork() { QDir(recoveryFolder()).removeRecursively(); }

    static QString recoveryFolder() {
        return QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/recovery";
    }

    static int snapshots() {
        return static_cast<int>(QDir(recoveryFolder()).entryList(QDir::Dirs | QDir::NoDotAndDotDot).size());
    }

    static void answer(QMessageBox::StandardButton button) {
        whenAsked([button](QWidget& dialog) { dynamic_cast<QMessageBox&>(dialog).button(button)->click(); });
    }

    /// Has an editor in another process add a module to the file at `path`, and die of SIGKILL.
    void editInAnEditorThatIsKilled() {
        QProcess editor;
        QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
        variables.insert("TEST_DATA_HOME", qEnvironmentVariable("XDG_DATA_HOME"));
        variables.insert("TEST_FILE", path.c_str());
        editor.setProcessEnvironment(variables);
        editor.start(QApplication::applicationFilePath(),
                     {"--gtest_also_run_disabled_tests", "--gtest_filter=*IsKilled"});
        ASSERT_TRUE(editor.waitForFinished(-1));
        ASSERT_EQ(editor.exitStatus(), QProcess::CrashExit) << editor.readAllStandardOutput().toStdString();
    }

    void writeImage(const std::string& name) {
        const osg::ref_ptr image = new osg::Image;
        image->allocateImage(1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE);
        image->setColor({1, 0, 0, 1}, 0, 0);
        ASSERT_TRUE(osgDB::writeImageFile(*image, folder.write(name, "")));
    }
};

// This is the other process.
TEST_F(KeepingWork, DISABLED_AnEditorEditsAndIsKilled) {
    ASSERT_TRUE(window.open(qEnvironmentVariable("TEST_FILE")));
    trigger("add Drag");
    ASSERT_TRUE(handleEventsUntil([] { return snapshots() == 1; }));
    std::raise(SIGKILL);
}

TEST_F(KeepingWork, TheNextStartAfterAKillRecoversIt) {
    writeImage("dot.png");
    folder.write("jet.osgt", effectFile("emitter jet { texture \"dot.png\"; Rate } # mine"));
    ASSERT_NO_FATAL_FAILURE(editInAnEditorThatIsKilled());
    answer(QMessageBox::Ignore);
    ASSERT_FALSE(window.offerRecovery());
    answer(QMessageBox::Open);
    ASSERT_TRUE(window.offerRecovery());
    EXPECT_EQ(moduleTypes(), "Rate Drag ");
    EXPECT_TRUE(window.isWindowModified());
    EXPECT_THAT(readText(path), testing::Not(HasSubstr("Drag")));
    shortcut(Qt::Key_S);
    EXPECT_THAT(readText(path), testing::AllOf(HasSubstr("Drag"), HasSubstr("\"dot.png\""), HasSubstr("# mine")));
    EXPECT_EQ(snapshots(), 0);
}

TEST_F(KeepingWork, WhatIsDiscardedAfterAKillIsNotOfferedAgain) {
    ASSERT_NO_FATAL_FAILURE(editInAnEditorThatIsKilled());
    answer(QMessageBox::Discard);
    EXPECT_FALSE(window.offerRecovery());
    EXPECT_EQ(snapshots(), 0);
}

TEST_F(KeepingWork, ARunningEditorsSnapshotIsNotOfferedToAnother) {
    trigger("add Drag");
    ASSERT_TRUE(handleEventsUntil([] { return snapshots() == 1; }));
    editor::MainWindow second(SOURCE_DIR "/data", BUILD_DIR "/bin/particletool");
    EXPECT_FALSE(second.offerRecovery());
    answer(QMessageBox::Discard);
    window.close();
    EXPECT_EQ(snapshots(), 0);
}

TEST_F(KeepingWork, ASliderInASceneIsAnEdit) {
    window.document().addModel(SOURCE_DIR "/data/models/rocket.osgt");
    ASSERT_TRUE(window.document().saveAs((folder / "scene.osgt").c_str()));
    for (const int step : {500, 750}) shownChild<QSlider>(window, "flow").setValue(step);
    EXPECT_TRUE(window.isWindowModified());
    shortcut(Qt::Key_Z);
    EXPECT_EQ(running().getParameter("flow"), 1.0);
    EXPECT_FALSE(window.isWindowModified());
    window.document().undoStack().redo();
    answer(QMessageBox::Save);
    window.close();
    EXPECT_EQ(findParticleNodes(*makeNode(loadFile(folder / "scene.osgt").object)).at(0)->getParameter("flow"), 3.0);
}

TEST_F(KeepingWork, ATexturePickedForANewEffectMovesWithItsFolder) {
    writeImage("old/dot.png");
    window.document().createNew();
    answerWithFile("old/dot.png");
    inField<QToolButton>("texture").click();
    ASSERT_TRUE(window.document().saveAs((folder / "old/effect.osgt").c_str()));
    std::filesystem::rename(folder / "old", folder / "new");
    EXPECT_EQ(loadEffect(folder / "new/effect.osgt")->getEmitters()[0]->get("texture").text, "dot.png");
}

TEST_F(KeepingWork, AMeshPickedForAnEffectMovesWithItsFolder) {
    folder.write("old/art/chip.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    window.document().createNew();
    trigger("add Meshes");
    answerWithFile("old/art/chip.obj");
    inField<QToolButton>("mesh").click();
    ASSERT_TRUE(window.document().saveAs((folder / "old/effect.osgt").c_str()));
    EXPECT_THAT(readText(folder / "old/effect.osgt"), HasSubstr("mesh \"art/chip.obj\""));
}

TEST_F(KeepingWork, TheTextureOfAnAddedModelMovesWithItsFolder) {
    writeImage("old/art/dot.png");
    folder.write("old/art/sail.mtl", "newmtl cloth\nmap_Kd dot.png\n");
    window.document().addModel(
        folder
            .write("old/art/sail.obj",
                   "mtllib sail.mtl\nusemtl cloth\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n")
            .c_str());
    ASSERT_TRUE(window.document().saveAs((folder / "old/scene.osgt").c_str()));
    EXPECT_THAT(readText(folder / "old/scene.osgt"), HasSubstr("FileName \"art/dot.png\""));
}

} // namespace
} // namespace tests
