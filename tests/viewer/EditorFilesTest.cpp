#include "support/Shell.h"
#include "viewer/Editor.h"

#include <QListWidget>
#include <QMenu>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <osg/MatrixTransform>
#include <osg/ShapeDrawable>
#include <osgDB/ReadFile>
#include <osgDB/WriteFile>

#include <array>

namespace tests {
namespace {

void answerWith(QMessageBox::StandardButton button) {
    whenAsked([button](QWidget& dialog) {
        QTest::mouseClick(dynamic_cast<QMessageBox&>(dialog).button(button), Qt::LeftButton);
    });
}

TEST_F(Editor, ClosingWithUnsavedChangesAsksFirst) {
    trigger("add Drag");
    answerWith(QMessageBox::Cancel);
    QTest::keyClick(window.windowHandle(), Qt::Key_Escape);
    EXPECT_TRUE(window.isVisible());
    answerWith(QMessageBox::Save);
    EXPECT_TRUE(window.close());
    EXPECT_THAT(readText(path), HasSubstr("Drag"));
}

TEST_F(Editor, AFailedSaveSaysWhyAndLosesNothing) {
    trigger("add Drag");
    answerWithFile("jet.obj");
    shortcut(Qt::Key_S, Qt::ShiftModifier);
    EXPECT_THAT(label("messages"), HasSubstr("cannot save with this extension"));
    EXPECT_TRUE(window.isWindowModified());
    EXPECT_EQ(readText(path), effectFile(body));
}

TEST_F(Editor, AnEmitterIsSavedAloneAndStaysOneUntilItGrows) {
    answerWithFile("config.osgb");
    trigger("save emitter");
    ASSERT_TRUE(window.open((folder / "config.osgb").c_str()));
    trigger("add Drag");
    shortcut(Qt::Key_S);
    const LoadResult saved = loadFile(folder / "config.osgb");
    EXPECT_EQ(dynamic_cast<EmitterConfig&>(*saved.object).getModules().size(), 6U);
    trigger("add Emitter");
    answerWithFile("grown.osgt");
    shortcut(Qt::Key_S);
    EXPECT_EQ(loadEffect(folder / "grown.osgt")->getEmitters().size(), 2U);
}

TEST_F(Editor, SavingASceneKeepsTheRestOfIt) {
    const osg::ref_ptr scene = new osg::MatrixTransform(osg::Matrixd::translate(1.0 / 3.0, 0, 0));
    const osg::ref_ptr<Effect> shared = loadEffect(path);
    for (osg::Node* child : std::initializer_list<osg::Node*>{new osg::ShapeDrawable(new osg::Box),
                                                              new ParticleNode(shared), new ParticleNode(shared)})
        scene->addChild(child);
    saveFile(*scene, folder / "scene.osgt");
    const std::string before = readText(folder / "scene.osgt");
    ASSERT_TRUE(window.open((folder / "scene.osgt").c_str()));
    select("Rate");
    type(inField<QDoubleSpinBox>("perSecond"), "7");
    running();
    shortcut(Qt::Key_S);
    EXPECT_EQ(QString::fromStdString(readText(folder / "scene.osgt"))
                  .replace("Rate { perSecond 7 }", "Rate { }")
                  .toStdString(),
              before);
    EXPECT_THAT(readText(folder / "scene.osgt"), HasSubstr("perSecond 7"));
}

TEST_F(Editor, AChangedFileReloadsAndABrokenOneLeavesTheLastGoodEffect) {
    trigger("add Drag");
    std::filesystem::rename(
        folder.write("new.osgt", effectFile("emitter { Burst { count 5 }; Lifetime { seconds 9 } }")), path);
    ASSERT_TRUE(handleEventsUntil([&] { return running().getCount() == 5; }));
    EXPECT_THAT(label("messages"), HasSubstr("Undo brings your unsaved edits back"));
    folder.write("jet.osgt", effectFile("\nemitter { Burst { cont 5 } }"));
    ASSERT_TRUE(handleEventsUntil(
        [&] { return label("messages").find("jet.osgt:9: error: unknown field 'cont'") != std::string::npos; }));
    EXPECT_EQ(running().getCount(), 5U);
    shortcut(Qt::Key_Z);
    EXPECT_THAT(moduleTypes(), HasSubstr("Drag"));
}

TEST_F(Editor, OpensFromTheGalleryADropAndTheRecentList) {
    window.pictureAt(0.0);
    auto& gallery = shownChild<QListWidget>(window);
    QListWidgetItem* lesson = gallery.findItems("lesson19", Qt::MatchExactly).at(0);
    EXPECT_EQ(lesson->icon().pixmap(104, 78).toImage().pixel(52, 39), qRgb(255, 255, 255));
    gallery.scrollToItem(lesson);
    QTest::mouseClick(gallery.viewport(), Qt::LeftButton, {}, gallery.visualItemRect(lesson).center());
    EXPECT_EQ(effect().getName(), "Lesson 19");

    QMimeData dropped;
    dropped.setUrls({QUrl::fromLocalFile(folder.write("other.osgt", effectFile("Name other")).c_str())});
    QDragEnterEvent enter({5, 5}, Qt::CopyAction, &dropped, Qt::LeftButton, {});
    QDropEvent drop({5, 5}, Qt::CopyAction, &dropped, Qt::LeftButton, {});
    QApplication::sendEvent(&window, &enter);
    QApplication::sendEvent(&window, &drop);
    EXPECT_TRUE(handleEventsUntil([&] { return effect().getName() == "other"; }));

    auto& recent = *window.findChild<QMenu*>("recent");
    recent.popup({});
    QTest::mouseClick(&recent, Qt::LeftButton, {}, recent.actionGeometry(recent.actions().at(1)).center());
    EXPECT_EQ(window.document().path().toStdString(), path);
}

TEST(ParticleViewer, TakesAScreenshotAndExplainsFailures) {
    const TemporaryFolder folder;
    const auto viewer = [&](const std::string& arguments, const std::string& environment = {}) {
        return runScript(folder, "env " + environment + " '" BUILD_DIR "/bin/particleviewer' " + arguments);
    };
    EXPECT_EQ(viewer("--screenshot out.png --time 0.5").status, 0);
    EXPECT_EQ(QImage((folder / "out.png").c_str()).size(), QSize(1280, 800));
    EXPECT_THAT(viewer("--help", "-u DISPLAY").out, HasSubstr("--screenshot OUT.png"));
    EXPECT_EQ(viewer("--time soon").status, 2);
    using Row = std::array<const char*, 3>;
    for (const auto& [arguments, environment, cause] :
         {Row{"", "-u DISPLAY -u WAYLAND_DISPLAY", "cannot open a display"},
          Row{"", "QT_XCB_GL_INTEGRATION=none", "no OpenGL 3.3"},
          Row{"none.osgt --screenshot out.png", "", "no such file"},
          Row{"--screenshot none/out.png", "", "cannot write"}}) {
        const Outcome outcome = viewer(arguments, environment);
        EXPECT_EQ(outcome.status, 1) << cause;
        EXPECT_THAT(outcome.error, HasSubstr(cause));
    }
}

TEST(ParticleViewer, StartsOnNvidiasEgl) {
    const TemporaryFolder folder;
    const Outcome outcome = runScript(
        folder,
        "QT_XCB_GL_INTEGRATION=xcb_egl ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0 LD_PRELOAD='" BUILD_DIR
        "/tests/libnvidiaVendor.so' '" BUILD_DIR "/bin/particleviewer' --screenshot out.png --time 0.5");
    EXPECT_EQ(outcome.status, 0) << outcome.error;
}

TEST_F(Editor, OpensAnySystemOfAScriptAndNeverSavesOverIt) {
    const std::string script =
        "particle_system First { emitter Point { } }\nparticle_system Second { emitter Box { emission_rate 3 } }";
    ASSERT_TRUE(window.open(folder.write("two.particle", script).c_str()));
    EXPECT_EQ(effect().getName(), "First");
    QMenu& systems = *window.findChild<QMenu*>("systems");
    systems.aboutToShow();
    systems.actions().at(1)->trigger();
    EXPECT_EQ(effect().getName(), "Second");
    answerWithFile("second.osgt");
    shortcut(Qt::Key_S);
    EXPECT_EQ(hashAt(loadEffect(folder / "second.osgt"), 2.0), hashAt(&effect(), 2.0));
    EXPECT_EQ(readText(folder / "two.particle"), script);
}

TEST_F(Editor, OpensAnOsgParticleScene) {
    ASSERT_TRUE(window.open(SOURCE_DIR "/tests/fixtures/osgparticle.osg"));
    window.stage().seek(1.0);
    EXPECT_EQ(running().getCount(), 50U);
}

TEST_F(Editor, AFileCutShortAtAnyLineOpensOrSaysWhy) {
    forEachCutFile(folder, [&](const std::string& cut) {
        if (window.open(cut.c_str())) ASSERT_FALSE(hasErrors(effect().validate()));
        else ASSERT_THAT(label("messages"), HasSubstr("error"));
    });
}

TEST_F(Editor, MarkupInANameIsShownAsText) {
    ASSERT_TRUE(window.open(
        folder
            .write("odd.osgt",
                   effectFile(
                       "Name \"<h1>=1,\\\"\"\ndescription \"<h1>\"\nemitter \"<h1>e\" { texture \"<h1>.png\"; Rate }"))
            .c_str()));
    int shown = 0;
    for (const QLabel* each : window.findChildren<QLabel*>()) {
        if (!each->text().contains("<h1>")) continue;
        EXPECT_EQ(each->textFormat(), Qt::PlainText);
        ++shown;
    }
    EXPECT_GT(shown, 0);
}

TEST_F(Editor, AnOsgParticleSceneInOurEncodingIsNotSavedOver) {
    const std::string old = folder / "old.osgt";
    ASSERT_TRUE(osgDB::writeNodeFile(*osgDB::readRefNodeFile(SOURCE_DIR "/tests/fixtures/osgparticle.osg"), old));
    const std::string before = readText(old);
    ASSERT_TRUE(window.open(old.c_str()));
    answerWithFile("new.osgt");
    shortcut(Qt::Key_S);
    EXPECT_EQ(readText(old), before);
    EXPECT_THAT(readText(folder / "new.osgt"), HasSubstr("ParticleNode"));
    EXPECT_TRUE(window.document().fitsItsFile());
    EXPECT_FALSE(window.document().open(window.document().path(), "Nope"));
}

} // namespace
} // namespace tests
