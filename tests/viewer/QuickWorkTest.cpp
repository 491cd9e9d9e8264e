#include "editor/EmitterBars.h"
#include "editor/fields/CurveView.h"
#include "viewer/Editor.h"

#include <QCheckBox>
#include <QClipboard>
#include <QColorDialog>
#include <QMenu>
#include <QToolButton>

namespace tests {
namespace {

using QuickWork = Editor;

const std::string shellsAndStars = "parameter flow 1 range 0 4\n"
                                   "emitter shells { Burst { count 3; time 1 }; Lifetime { seconds 0.5 }; SphereShape; "
                                   "OnDeath { target stars; count 5*flow } }\n"
                                   "emitter stars { capacity 12; Rate { perSecond 4; delay 2; duration 3 }; Lifetime { "
                                   "seconds 4 }; SphereShape; Size { width 1 } }";

editor::EmitterBars& barsOf(QWidget& window) {
    return dynamic_cast<editor::EmitterBars&>(shownChild<QWidget>(window, "timeline"));
}

TEST_F(QuickWork, BarsAndBurstsAreDraggedAndEachDragIsOneEdit) {
    open(shellsAndStars);
    running();
    editor::EmitterBars& bars = barsOf(window);
    const auto dragRow = [&](int row, double from, double to, const char* property) {
        drag(bars, bars.pixelOf(row, from), bars.pixelOf(row, to));
        return std::stod(valueOf(property));
    };
    EXPECT_NEAR(dragRow(0, 1.0, 2.5, "time"), 2.5, 0.05);
    EXPECT_NEAR(inField<QDoubleSpinBox>("time").value(), 2.5, 0.05);
    EXPECT_NEAR(dragRow(1, 5.0, 8.0, "duration"), 6.0, 0.05);
    EXPECT_EQ(dragRow(1, 4.0, 0.5, "delay"), 0.0);
    EXPECT_EQ(window.document().undoStack().count(), 3);
}

TEST_F(QuickWork, ADragThatPausesIsOneEditAndALaterDragIsAnother) {
    open(shellsAndStars);
    running();
    editor::EmitterBars& bars = barsOf(window);
    const auto at = [&](double time) { return bars.mapTo(&window, bars.pixelOf(0, time)); };
    QTest::mousePress(window.windowHandle(), Qt::LeftButton, {}, at(1.0));
    for (const double time : {2.0, 3.0}) {
        QTest::mouseMove(window.windowHandle(), at(time));
        passTime(window.stage(), 0.7);
    }
    QTest::mouseRelease(window.windowHandle(), Qt::LeftButton, {}, at(3.0));
    EXPECT_EQ(window.document().undoStack().count(), 1);
    drag(bars, bars.pixelOf(0, 3.0), bars.pixelOf(0, 2.0));
    EXPECT_EQ(window.document().undoStack().count(), 2);
}

TEST_F(QuickWork, CountsWarnOfDroppedBirthsAndSoloIsNoEdit) {
    open(shellsAndStars);
    window.stage().seek(1.25);
    const QImage shells = window.stage().grabFramebuffer();
    editor::EmitterBars& bars = barsOf(window);
    EXPECT_EQ(bars.caption(0), "3");
    QTest::mouseClick(&bars, Qt::LeftButton, {}, editor::EmitterBars::soloButton(1).center());
    EXPECT_NE(window.stage().grabFramebuffer(), shells);
    EXPECT_FALSE(window.isWindowModified());
    window.stage().seek(1.75);
    running();
    EXPECT_EQ(bars.caption(1), "12 ⚠ full");
    shortcut(Qt::Key_S);
    EXPECT_THAT(readText(folder / "other.osgt"), testing::Not(HasSubstr("visible")));
}

TEST_F(QuickWork, AOneShotRepeatsAndATypedLoopLengthStays) {
    type(shownChild<QDoubleSpinBox>(window, "loop length"), "3");
    open("emitter { Burst; Lifetime { seconds 0.6 } }");
    window.stage().seek(20.0);
    running();
    EXPECT_EQ(shownChild<QDoubleSpinBox>(window, "loop length").value(), 3.0);
    window.stage().setPaused(false);
    passTime(window.stage(), 0.1);
    EXPECT_LT(window.stage().time(), 1.0);
}

TEST_F(QuickWork, ADuplicateHasItsOwnNameAndLeavesTheOthersParticlesAlone) {
    open("emitter a { Burst { count 2 }; SphereShape; Lifetime { seconds 9 } }\nemitter b { Burst { count 2 }; "
         "SphereShape; Lifetime { seconds 9 } }");
    const std::vector<Particle> before = running().getParticles();
    select("a");
    trigger("duplicate");
    EXPECT_EQ(emitterNames(), "a;b;a 2;");
    const std::vector<Particle> after = running().getParticles();
    for (std::size_t index = 0; index < 4; ++index) EXPECT_EQ(after.at(index).position, before.at(index).position);
    EXPECT_FALSE(treeItem("b").isExpanded());
}

TEST_F(QuickWork, EmittersAndModulesArePastedAndImportedWithWhatTheyNeed) {
    QImage(4, 4, QImage::Format_RGB32).save(folder.write("far/dot.png", "").c_str());
    open("parameter pace 2 range 0 9\nemitter dots { texture \"dot.png\"; Rate { perSecond 5*pace }; OnDeath { target "
         "dots } }",
         "far/dots.osgt");
    select("Rate");
    trigger("copy");
    ASSERT_TRUE(window.open(path.c_str()));
    trigger("paste");
    EXPECT_EQ(valueOf("perSecond"), "5*pace");
    EXPECT_EQ(running().getCount(), 110U);

    answerWithFile("far/dots.osgt");
    trigger("import");
    trigger("copy");
    trigger("paste");
    EXPECT_EQ(emitterNames(), "jet;dots;dots 2;");
    running();
    EXPECT_EQ(label("messages"), "");
    shortcut(Qt::Key_S);
    EXPECT_EQ(loadEffect(path)->getEmitters()[1]->get("texture").text, "far/dot.png");

    QGuiApplication::clipboard()->setText("a shopping list");
    trigger("paste");
    EXPECT_THAT(label("messages"), testing::StartsWith("the clipboard"));
}

TEST_F(QuickWork, TheAddMenuIsSearchedAndHasTriggersApart) {
    auto& menu = *window.findChild<QMenu*>("add menu");
    EXPECT_EQ(qobject_cast<QMenu*>(window.findChild<QAction*>("add OnDeath")->parent())->title(), "Triggers");
    menu.popup({});
    QTest::keyClicks(menu.findChild<QLineEdit*>(), "turbu");
    EXPECT_EQ(menu.actions().last()->text(), "Turbulence");
    QTest::keyClick(menu.findChild<QLineEdit*>(), Qt::Key_Return);
    EXPECT_THAT(moduleTypes(), testing::EndsWith("Turbulence "));

    // This Escape was meant for the menu.
    window.document().undoStack().setClean();
    showAndActivate(window);
    window.stage().setFocus();
    QTest::keyClick(window.windowHandle(), Qt::Key_Escape);
    EXPECT_TRUE(window.isVisible());
    QTest::mouseClick(&window.stage(), Qt::LeftButton);
    QTest::keyClick(window.windowHandle(), Qt::Key_Escape);
    EXPECT_FALSE(window.isVisible());
}

TEST_F(QuickWork, TargetsArePickedShownRenamedAndDropped) {
    open(shellsAndStars);
    select("stars ← shells");
    type(shownChild<QLineEdit>(window, "name"), "sparks");
    select("OnDeath → sparks");
    shownChild<QToolButton>(window, "target").menu()->actions().at(0)->trigger();
    EXPECT_EQ(valueOf("target"), "shells, sparks");
    select("sparks ← shells");
    trigger("remove");
    EXPECT_EQ(effect().getEmitters().at(0)->getModules().back()->get("target").text, "shells");
}

TEST_F(QuickWork, OnlyFieldsThatApplyAreShown) {
    select("jet");
    EXPECT_THROW(shownChild<QWidget>(window, "sourceFactor"), std::runtime_error);
    EXPECT_FALSE(shownChild<QComboBox>(window, "sprite").itemIcon(14).isNull());
    choose(shownChild<QComboBox>(window, "blend"), "factors");
    EXPECT_NO_THROW(shownChild<QWidget>(window, "sourceFactor"));
}

TEST_F(QuickWork, ATextureIsPreviewedWithItsGridReloadedAndFoundAfterSaveAs) {
    const auto paint = [&](Qt::GlobalColor color) {
        QImage image(8, 8, QImage::Format_RGB32);
        image.fill(color);
        image.save((folder / "cells.png").c_str());
    };
    const auto middle = [&] {
        return window.stage().grabFramebuffer().pixelColor(window.stage().rect().center() + QPoint(9, 9));
    };
    paint(Qt::red);
    open("eye 0 -9 0\nemitter cells { texture \"cells.png\"; Burst { count 1 }; Lifetime { seconds 9 }; Size { width 3 "
         "}; Flipbook { columns 2 } }");
    select("cells");
    const QImage preview = shownChild<QLabel>(window, "texture preview").grab().toImage();
    EXPECT_EQ(preview.pixelColor(preview.width() / 2 + 20, 50), QColor(Qt::red));
    EXPECT_TRUE(preview.pixelColor(preview.width() / 2, 50) == Qt::cyan ||
                preview.pixelColor(preview.width() / 2 + 1, 50) == Qt::cyan);
    EXPECT_EQ(middle(), QColor(Qt::red));
    paint(Qt::blue);
    EXPECT_TRUE(handleEventsUntil([&] { return middle() == Qt::blue; }));

    folder.write("deep/keep", "");
    ASSERT_TRUE(window.document().saveAs((folder / "deep/moved.osgt").c_str()));
    EXPECT_EQ(valueOf("texture"), "../cells.png");
    EXPECT_EQ(effect().getEmitters()[0]->getDirectory(), folder / "deep");
    EXPECT_EQ(middle(), QColor(Qt::blue));

    answerWithFile("deep/packed.osgt");
    trigger("save packed");
    EXPECT_THAT(readText(folder / "deep/packed.osgt"), HasSubstr("data:image/png"));
}

TEST_F(QuickWork, NoControlChangesAValueThatWasNotTouched) {
    open("emitter { Color { color 1.6 1.6 0.12345 1 }; Tint { color gradient(life 0: 1 1 1 1.7  0.33333: 1 1 1 1.23456 "
         " 1: 1 1 1 0) } }");
    select("Color");
    QTest::mouseClick(&inField<QToolButton>("color"), Qt::LeftButton);
    auto& dialog = shownChild<QColorDialog>(window);
    QColor color = dialog.currentColor();
    color.setAlpha(51);
    dialog.setCurrentColor(color);
    dialog.accept();
    EXPECT_EQ(valueOf("color"), "1.6 1.6 0.12345 0.2");

    select("Tint");
    auto& curve = dynamic_cast<editor::CurveView&>(shownChild<QWidget>(window, "curve"));
    drag(curve, curve.pixelOf(1), curve.pixelOf(1) + QPoint(40, 1));
    EXPECT_THAT(valueOf("color"), testing::AllOf(HasSubstr("1.23456"), testing::Not(HasSubstr("0.33333"))));
}

TEST_F(QuickWork, SavingKeepsCommentsAndABannerKeepsThePicturesSize) {
    open("# Made for the harbour.\nemitter jet {\n  Rate { perSecond 100 } # Tuned by eye.\n}");
    const QSize size = window.stage().size();
    select("Rate");
    type(inField<QDoubleSpinBox>("perSecond"), "7");
    shortcut(Qt::Key_S);
    EXPECT_THAT(
        readText(folder / "other.osgt"),
        HasSubstr("  # Made for the harbour.\n  emitter \"jet\" {\n    Rate { perSecond 7 }  # Tuned by eye.\n"));
    window.open("none.osgt");
    EXPECT_TRUE(shownChild<QLabel>(window, "messages").isVisible());
    EXPECT_EQ(window.stage().size(), size);
}

} // namespace
} // namespace tests
