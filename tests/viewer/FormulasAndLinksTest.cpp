#include "editor/EmitterBars.h"
#include "editor/fields/Controls.h"
#include "viewer/Editor.h"

#include <QCompleter>
#include <QDockWidget>
#include <QSettings>

namespace tests {
namespace {

using Authoring = Editor;

TEST_F(Authoring, TypingInANumberBoxStartsAFormulaThatIsCompletedAndChecked) {
    select("Resize");
    auto& box = inField<QDoubleSpinBox>("factor");
    box.setFocus();
    box.selectAll();
    QTest::keyClicks(&box, "2*");
    settle();
    auto& line = shownChild<QLineEdit>(window, "formula");
    EXPECT_TRUE(line.hasFocus());
    QTest::keyClicks(&line, "flwo");
    QTest::keyClick(&line, Qt::Key_Return);
    EXPECT_EQ(label("formula error"), "Column 3: unknown name 'flwo' (did you mean 'flow'?)");
    EXPECT_EQ(line.text(), "2*flwo");
    EXPECT_EQ(valueOf("factor"), "1");

    QTest::keyClick(&line, Qt::Key_End);
    for (int letter = 0; letter < 4; ++letter) QTest::keyClick(&line, Qt::Key_Backspace);
    QTest::keyClicks(&line, "sq");
    QAbstractItemView& offered = *window.findChild<QCompleter*>()->popup();
    ASSERT_TRUE(offered.isVisible());
    QTest::keyClick(&offered, Qt::Key_Down);
    QTest::keyClick(&offered, Qt::Key_Return);
    QTest::keyClicks(&line, "age+flow)");
    QTest::keyClick(&line, Qt::Key_Return);
    EXPECT_EQ(valueOf("factor"), "2*sqrt(age+flow)");
    settle();
    type(inField<QDoubleSpinBox>("factor"), "3");
    EXPECT_EQ(valueOf("factor"), "3*sqrt(age+flow)");
}

TEST_F(Authoring, AColourAboveOneKeepsItsHueAndHasABrightness) {
    EXPECT_EQ(editor::toQColor({4, 2, 1, 1}), QColor(255, 128, 64));
    open("emitter { Rate; Tint { color gradient(life 0: 4 2 1 1  1: 0 0 0 0) } }");
    select("Tint");
    auto& brightness = shownChild<QDoubleSpinBox>(window, "brightness");
    EXPECT_EQ(brightness.value(), 4.0);
    type(brightness, "8");
    shownChild<QCheckBox>(window, "smooth").click();
    EXPECT_EQ(valueOf("color"), "gradient(life smooth  0: 8 4 2 1  1: 0 0 0 0)");
}

TEST_F(Authoring, ALinkShowsInTheTreeFollowsItsFileAndOpens) {
    const auto writePart = [&](int count) {
        folder.write("part.osgt", effectFile("emitter core { Burst { count " + std::to_string(count) +
                                             " }; Lifetime { seconds 99 } }"));
    };
    writePart(3);
    open("emitter use { Link { file \"part.osgt\" } }");
    EXPECT_EQ(running().getCount(), 3U);
    writePart(50);
    EXPECT_TRUE(QTest::qWaitFor([&] { return running().getCount() == 50; }, 20000));
    EXPECT_EQ(dynamic_cast<editor::EmitterBars&>(shownChild<QWidget>(window, "timeline")).caption(0), "50");
    EXPECT_EQ(treeItem("core").parent()->text(0), "Link → part.osgt");
    select("core");
    trigger("open link");
    EXPECT_EQ(emitterNames(), "core;");
}

TEST_F(Authoring, BranchesStayOpenAfterARenameAndANewModule) {
    open("emitter a { Rate }; emitter b { Rate }; emitter b { Burst }; emitter c { Rate }");
    treeItem("a").setExpanded(true);
    treeItem("Burst").parent()->setExpanded(true);
    select("a");
    type(shownChild<QLineEdit>(window, "name"), "first");
    select("c");
    trigger("add Drag");
    std::string opened;
    for (int index = 0; index < 4; ++index) opened += treeItem("c").parent()->child(index)->isExpanded() ? "o" : "-";
    EXPECT_EQ(opened, "o-oo");
}

TEST_F(Authoring, AClosedPanelStaysClosed) {
    window.findChild<QDockWidget*>("Gallery")->close();
    window.findChild<QDockWidget*>("Scene")->close();
    window.open(SOURCE_DIR "/data/models/rocket.osgt");
    settle();
    EXPECT_TRUE(window.findChild<QDockWidget*>("Scene")->isHidden());
    window.close();
    editor::MainWindow again{SOURCE_DIR "/data", BUILD_DIR "/bin/particletool"};
    QSettings().remove("closedPanels");
    showAndActivate(again);
    EXPECT_TRUE(again.findChild<QDockWidget*>("Gallery")->isHidden());
    EXPECT_TRUE(again.findChild<QDockWidget*>("Properties")->isVisible());
}

TEST_F(Authoring, AModelFliesAlongItsHeadingAndIsFramedWholeWhenReopened) {
    window.open(SOURCE_DIR "/data/models/rocket.osgt");
    const osg::BoundingSphere model = window.document().scene()->getBound();
    window.document().addEffect(SOURCE_DIR "/data/effects/tailpipe.osgt", *window.document().scene());
    choose(shownChild<QComboBox>(window, "heading"), "-Y");
    editor::Preview preview = window.stage().preview();
    for (const auto motion : {editor::Preview::Motion::Line, editor::Preview::Motion::Circle}) {
        preview.motion = motion;
        const osg::Vec3d step =
            osg::Vec3d() * preview.placementAt(2.001) * osg::Matrixd::inverse(preview.placementAt(2.0));
        EXPECT_TRUE(isNear(step * 1000.0, {0.0, -preview.speed, 0.0}, 0.05));
    }
    window.document().place(osg::Matrixd::rotate(osg::PI_2, osg::Z_AXIS));
    ASSERT_TRUE(window.document().saveAs((folder / "scene.osgt").c_str()));
    ASSERT_TRUE(window.open((folder / "scene.osgt").c_str()));
    EXPECT_EQ(window.stage().preview().heading, 270.0);
    const PreferredView view = window.stage().view();
    osg::Vec3d ahead = view.target - view.eye;
    ahead.normalize();
    const osg::Vec3d toModel = model.center() - view.eye;
    EXPECT_LT(std::acos(toModel * ahead / toModel.length()) + std::asin(model.radius() / toModel.length()),
              osg::DegreesToRadians(view.fieldOfView / 2.0));
}

} // namespace
} // namespace tests
