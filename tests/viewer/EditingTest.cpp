#include "editor/fields/CurveView.h"
#include "editor/fields/Relevance.h"
#include "viewer/Editor.h"

#include "editor/EmitterBars.h"

#include <QColorDialog>
#include <QDoubleSpinBox>
#include <QScreen>
#include <QSlider>
#include <QToolButton>

namespace tests {
namespace {

TEST_F(Editor, OpenEditUndoSaveReopen) {
    const std::uint64_t original = running().getHash();
    select("Rate");
    type(inField<QDoubleSpinBox>("perSecond"), "250");
    EXPECT_EQ(running().getCount(), 250U);
    EXPECT_TRUE(window.isWindowModified());
    shortcut(Qt::Key_Z);
    EXPECT_EQ(running().getHash(), original);
    EXPECT_EQ(inField<QDoubleSpinBox>("perSecond").value(), 100.0);
    EXPECT_FALSE(window.isWindowModified());
    shortcut(Qt::Key_Y);
    shortcut(Qt::Key_S);
    EXPECT_FALSE(window.isWindowModified());

    const std::uint64_t edited = running().getHash();
    EXPECT_EQ(hashAt(loadEffect(path), 1.0), edited);
    shortcut(Qt::Key_N);
    answerWithFile("jet.osgt");
    shortcut(Qt::Key_O);
    window.stage().seek(1.0);
    EXPECT_EQ(running().getHash(), edited);
}

TEST_F(Editor, TheTreeAddsCopiesMovesMutesAndRemovesAndAllIsUndone) {
    const std::uint64_t original = running().getHash();
    select("Tint");
    trigger("add Drag");
    trigger("move up");
    trigger("duplicate");
    EXPECT_EQ(moduleTypes(), "Rate Lifetime ConeVelocity Tint Drag Drag Resize ");
    select("Lifetime");
    QTest::keyClick(window.windowHandle(), Qt::Key_Delete);
    EXPECT_EQ(moduleTypes(), "Rate ConeVelocity Tint Drag Drag Resize ");
    select("Rate");
    QTest::keyClick(window.windowHandle(), Qt::Key_Space);
    EXPECT_EQ(running().getCount(), 0U);
    trigger("add Emitter");
    EXPECT_EQ(running().getCount(), 200U);
    for (int edit = 0; edit < 6; ++edit) shortcut(Qt::Key_Z);
    EXPECT_EQ(running().getHash(), original);
    EXPECT_FALSE(window.isWindowModified());
}

TEST_F(Editor, EveryModuleGetsAFieldWithHelpForEachProperty) {
    select("jet");
    QTest::mouseClick(&shownChild<QToolButton>(window, "more"), Qt::LeftButton);
    for (const ModuleInfo* type : Module::getTypes()) {
        trigger(("add " + type->name).c_str());
        const editor::ShownProperties shown = editor::findShownProperties(window.document().selectedPart());
        EXPECT_GE(3 * (shown.usual.size() + shown.rare.size() + 1), type->properties.size()) << type->name;
        for (const auto& list : {shown.usual, shown.rare})
            for (const PropertyInfo* info : list)
                EXPECT_THAT(shownChild<QWidget>(window, info->name.c_str()).toolTip().toStdString(),
                            HasSubstr(info->help.substr(0, 12)))
                    << type->name;
        shortcut(Qt::Key_Z);
    }
}

TEST_F(Editor, AValueSwitchesBetweenItsSources) {
    select("Resize");
    choose(inField<QComboBox>("factor"), "Random");
    EXPECT_EQ(valueOf("factor"), "random(0.75 1.25)");
    type(inField<QDoubleSpinBox>("factor"), "3");
    EXPECT_EQ(valueOf("factor"), "random(3 3)");
    choose(inField<QComboBox>("factor"), "Curve");
    EXPECT_EQ(valueOf("factor"), "curve(life  0: 3  1: 3)");
    choose(inField<QComboBox>("factor"), "Parameter");
    EXPECT_EQ(valueOf("factor"), "factor");
    EXPECT_EQ(running().getParameter("factor"), 3.0);
    type(shownChild<QLineEdit>(window, "formula"), "1*flow");
    settle();
    QTest::mouseClick(&inField<QToolButton>("factor"), Qt::LeftButton);
    type(shownChild<QLineEdit>(window, "formula"), "flow");
    EXPECT_EQ(valueOf("factor"), "flow");
    type(shownChild<QLineEdit>(window, "formula"), "1");
    EXPECT_EQ(valueOf("factor"), "1");
}

TEST_F(Editor, ACurveIsEditedByDraggingAndADragIsOneUndo) {
    select("Resize");
    choose(inField<QComboBox>("factor"), "Curve");
    passTime(window.stage(), 0.7);
    auto& curve = dynamic_cast<editor::CurveView&>(shownChild<QWidget>(window, "curve"));
    drag(curve, curve.pixelOf(1), curve.pixelOf(1) + QPoint(50, 300));
    EXPECT_EQ(valueOf("factor"), "curve(life  0: 1  1: 0)");
    EXPECT_NEAR(running().getParticles()[0].size, 0.1 * (1.0 - 0.995 / 9.0), 1e-5);
    drag(curve, curve.rect().center(), curve.rect().center());
    EXPECT_EQ(curve.channels()[0].points.size(), 3U);
    drag(curve, curve.pixelOf(0), curve.pixelOf(0), Qt::RightButton);
    EXPECT_THAT(valueOf("factor"), testing::StartsWith("curve(life  0."));
    shortcut(Qt::Key_Z);
    EXPECT_THAT(valueOf("factor"), testing::StartsWith("curve(life  0: 1  "));
}

TEST_F(Editor, AGradientTakesDragsAndColors) {
    select("Tint");
    choose(inField<QComboBox>("color"), "Gradient");
    auto& gradient = dynamic_cast<editor::CurveView&>(shownChild<QWidget>(window, "curve"));
    drag(gradient, gradient.pixelOf(1), gradient.pixelOf(1) + QPoint(50, -300));
    QTest::mouseClick(&inField<QToolButton>("color", 1), Qt::LeftButton);
    auto& dialog = shownChild<QColorDialog>(window);
    dialog.setCurrentColor(Qt::red);
    dialog.accept();
    EXPECT_EQ(valueOf("color"), "gradient(life  0: 1 1 1 1  1: 1 0 0 1)");
}

TEST_F(Editor, SlidersFollowTheKeysAndSteerTheNode) {
    auto& slider = shownChild<QSlider>(window, "flow");
    EXPECT_THAT(label("keys"), testing::ContainsRegex("Up +flow \\+1"));
    QTest::keyClick(window.windowHandle(), Qt::Key_Up);
    running();
    EXPECT_EQ(slider.value(), slider.maximum() / 2);
    drag(slider, slider.rect().center(), slider.rect().center() + QPoint(500, 0));
    EXPECT_EQ(running().getParameter("flow"), 4.0);
    EXPECT_FALSE(window.isWindowModified());
}

TEST_F(Editor, RenamingAParameterCarriesItsUsesAndABadEditIsRefused) {
    select("Effect");
    const auto nameBox = [&]() -> QLineEdit& {
        for (int index = 0;; ++index)
            if (auto& box = shownChild<QLineEdit>(window, {}, index);
                box.text() == effect().getParameters()[0].name.c_str())
                return box;
    };
    type(nameBox(), "volume");
    EXPECT_EQ(effect().getKeyBindings()[0].target, "volume");
    type(nameBox(), "9 lives");
    EXPECT_THAT(label("messages"), HasSubstr("the change was not made"));
    EXPECT_EQ(effect().getParameters()[0].name, "volume");
}

TEST_F(Editor, TheTransportStepsScrubsRestartsAndPlays) {
    shortcut(Qt::Key_Period);
    EXPECT_NEAR(running().getTime(), 61.0 / 60.0, 1e-9);
    running();
    auto& timeline = dynamic_cast<editor::EmitterBars&>(shownChild<QWidget>(window, "timeline"));
    drag(timeline, timeline.pixelOf(-1, 1.0), timeline.pixelOf(-1, 5.0));
    EXPECT_NEAR(running().getTime(), 5.0, 0.1);
    EXPECT_EQ(running().getHash(), hashAt(&effect(), running().getTime()));
    EXPECT_THAT(label("status"),
                testing::MatchesRegex(std::to_string(running().getCount()) + " particles +step [0-9.]+ ms +paused"));
    shortcut(Qt::Key_R);
    EXPECT_EQ(running().getCount(), 0U);
    choose(shownChild<QComboBox>(window, "playSpeed"), "4");
    shortcut(Qt::Key_P);
    settle();
    passTime(window.stage(), 0.6);
    EXPECT_NEAR(window.stage().time(), 4.0 * 0.6, 1e-6);
    EXPECT_THAT(label("status"), HasSubstr("frames a second"));
}

TEST_F(Editor, TheGridCanBeHiddenAndAScreenshotSaved) {
    const QImage with = window.stage().grabFramebuffer();
    trigger("&Grid");
    EXPECT_NE(window.stage().grabFramebuffer(), with);
    answerWithFile("shot.png");
    trigger("screenshot");
    EXPECT_EQ(QImage((folder / "shot.png").c_str()).size(), with.size());
}

TEST_F(Editor, UndoAndRedoWorkFromANumberBox) {
    select("Rate");
    type(inField<QDoubleSpinBox>("perSecond"), "250");
    QTest::keyClick(window.windowHandle(), Qt::Key_Z, Qt::ControlModifier);
    EXPECT_FALSE(window.isWindowModified());
    inField<QDoubleSpinBox>("perSecond").setFocus();
    QTest::keyClick(window.windowHandle(), Qt::Key_Z, Qt::ControlModifier | Qt::ShiftModifier);
    EXPECT_EQ(valueOf("perSecond"), "250");
}

TEST_F(Editor, SavingTakesWhatIsStillBeingTyped) {
    select("Rate");
    auto& box = inField<QDoubleSpinBox>("perSecond");
    box.setFocus();
    box.selectAll();
    QTest::keyClicks(&box, "321");
    QTest::keyClick(window.windowHandle(), Qt::Key_S, Qt::ControlModifier);
    EXPECT_THAT(readText(path), HasSubstr("perSecond 321"));
    EXPECT_TRUE(box.hasFocus());
}

TEST_F(Editor, ADragTakesANumberAcrossZero) {
    trigger("add Acceleration");
    auto& box = inField<QDoubleSpinBox>("acceleration", 2);
    drag(box, {20, 10}, {120, 10});
    EXPECT_EQ(valueOf("acceleration"), "0 0 2");
}

TEST_F(Editor, ColorsShowWhileTheyAreTriedAndAreOneEditOrNone) {
    select("Tint");
    const auto tryTwo = [&]() -> QColorDialog& {
        QTest::mouseClick(&inField<QToolButton>("color"), Qt::LeftButton);
        auto& dialog = shownChild<QColorDialog>(window);
        dialog.setCurrentColor(Qt::blue);
        passTime(window.stage(), 0.7);
        dialog.setCurrentColor(Qt::red);
        EXPECT_EQ(valueOf("color"), "1 0 0 1");
        return dialog;
    };
    tryTwo().reject();
    EXPECT_EQ(valueOf("color"), "1 1 1 1");
    EXPECT_FALSE(window.isWindowModified());
    tryTwo().accept();
    EXPECT_EQ(window.document().undoStack().count(), 1);
}

TEST_F(Editor, ASliderChangesAPausedPicture) {
    select("Rate");
    choose(inField<QComboBox>("perSecond"), "Parameter");
    auto& slider = shownChild<QSlider>(window, "perSecond");
    slider.setValue(slider.maximum());
    EXPECT_EQ(running().getCount(), 400U);
}

TEST_F(Editor, ANewEffectShowsSomethingWhilePaused) {
    shortcut(Qt::Key_N);
    EXPECT_GT(running().getCount(), 0U);
}

TEST_F(Editor, ANewKeyIsFreeAndUsefulAndAnyListedKeyCanBeChosen) {
    select("Effect");
    QTest::mouseClick(&shownChild<QToolButton>(window, "add key"), Qt::LeftButton);
    EXPECT_THAT(label("keys"), testing::ContainsRegex("Down +flow -0.2"));
    for (int index = 0; index < shownChild<QComboBox>(window, "key").count(); ++index) {
        auto& box = shownChild<QComboBox>(window, "key");
        const std::string name = box.itemText(index).toStdString();
        box.setCurrentIndex(index);
        EXPECT_EQ(effect().getKeyBindings()[0].key, name);
    }
}

TEST_F(Editor, TheSlidersTakeOnlyTheRoomThatTheyNeed) {
    const auto spareRoom = [&] {
        settle();
        const QWidget& sliders = *shownChild<QSlider>(window, "flow").parentWidget();
        return sliders.parentWidget()->height() - sliders.sizeHint().height();
    };
    EXPECT_NEAR(spareRoom(), 5, 5);
    select("Rate");
    choose(inField<QComboBox>("perSecond"), "Parameter");
    EXPECT_NEAR(spareRoom(), 5, 5);
}

TEST_F(Editor, FitsOnTheScreen) {
    window.resize(window.screen()->size());
    window.showWithinScreen();
    EXPECT_LT(window.height(), window.screen()->size().height());
}

TEST_F(Editor, SwitchesToTheGpuAndSaysWhenItCannot) {
    trigger("Simulate on the GPU");
    const QImage onGpu = window.stage().grabFramebuffer();
    EXPECT_THAT(label("status"), HasSubstr("On the GPU"));
    select("jet");
    type(inField<QDoubleSpinBox>("capacity"), "16000000");
    EXPECT_NE(window.stage().grabFramebuffer(), onGpu);
    EXPECT_THAT(label("messages"), HasSubstr("it cannot run on the GPU"));
    for (int edit = 0; edit < 2; ++edit) shortcut(Qt::Key_Z);
    EXPECT_EQ(running().getParticles().size(), 100U);
}

TEST_F(Editor, IsIdleWhilePaused) {
    window.pictureAt(1.0);
    passTime(window.stage(), 1.0);
    const unsigned int frame = window.stage().viewer().getFrameStamp()->getFrameNumber();
    passTime(window.stage(), 1.0);
    EXPECT_EQ(window.stage().viewer().getFrameStamp()->getFrameNumber(), frame);
}

} // namespace
} // namespace tests
