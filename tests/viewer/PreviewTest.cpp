#include "editor/PreviewPanel.h"
#include "support/Shell.h"
#include "viewer/Editor.h"

#include <QCheckBox>
#include <QSlider>
#include <QSpinBox>
#include <QToolButton>
#include <osgDB/FileUtils>
#include <osgDB/ReadFile>

#include <osg/ComputeBoundsVisitor>

namespace tests {
namespace {

using Preview = Editor;

const std::string oneSquare =
    "eye 0 -10 0\nemitter { sprite square; Burst { count 1 }; Lifetime { seconds 9 }; Size { width 2 }; ";

QColor colorAt(editor::Stage& stage, double x, double y) {
    const QImage picture = stage.grabFramebuffer();
    return picture.pixelColor(qRound(x * picture.width()), qRound(y * picture.height()));
}

TEST_F(Preview, ATrailThatIsBornByDistanceShowsAtOnceAndFollowsTheChosenPath) {
    open("eye 20 0 0\nemitter { space world; Distance { perMeter 1 }; Lifetime { seconds 20 } }");
    EXPECT_EQ(shownChild<QComboBox>(window, "motion").currentText(), "Line");
    type(shownChild<QDoubleSpinBox>(window, "travel speed"), "50");
    EXPECT_NEAR(running().getCount(), 50, 1);
    EXPECT_NEAR(window.stage().viewer().getCamera()->getInverseViewMatrix().getTrans().y(), 50.0, 1e-6);
    choose(shownChild<QComboBox>(window, "motion"), "Circle");
    window.stage().seek(6.0);
    const double radius = 50.0 * 6.0 / osg::PI;
    const std::vector<Particle> trail = running().getParticles();
    EXPECT_NEAR(trail.size(), 300, 1);
    for (const Particle& each : trail) ASSERT_NEAR((each.position + osg::Vec3d(radius, 0, 0)).length(), radius, 0.01);
    EXPECT_FALSE(window.isWindowModified());
}

TEST_F(Preview, HasWindASunAGroundAndCopies) {
    open(oneSquare + "lighting 1; shading volume; Drag { linear 1000 } }");
    shownChild<QSlider>(window, "hour").setValue(44);
    shownChild<QCheckBox>(window, "hasGround").click();
    type(shownChild<QDoubleSpinBox>(window, "altitude"), "2");
    const QColor sky = colorAt(window.stage(), 0.5, 0.1);
    const QColor ground = colorAt(window.stage(), 0.5, 0.9);
    const QColor byDay = colorAt(window.stage(), 0.5, 0.5);
    EXPECT_GT(sky.blue(), sky.red() + 60);
    EXPECT_GT(ground.green(), ground.blue() + 10);
    shownChild<QSlider>(window, "hour").setValue(0);
    EXPECT_LT(4 * colorAt(window.stage(), 0.5, 0.5).red(), byDay.red());

    type(shownChild<QDoubleSpinBox>(window, "windSpeed"), "3");
    EXPECT_TRUE(isNear(running().getParticles().at(0).position, {3, 0, 0}, 0.01));
    shownChild<QSpinBox>(window, "copies").setValue(3);
    EXPECT_EQ(findParticleNodes(*window.stage().viewer().getSceneData()).size(), 3U);
    EXPECT_EQ(findParticleNodes(*window.document().scene()).size(), 1U);
}

TEST_F(Preview, TakesItsWindFromAFileAndKeepsItWhenTheNextIsBad) {
    open(oneSquare + "Drag { linear 1000 } }");
    osgDB::getLibraryFilePathList().push_front(BUILD_DIR "/lib");
    const TemporaryFolder folder;
    const osg::ref_ptr field = new WindField(WindGrid{true, {10, 1, 2}, {50, 1, 1}, {0}, {}, {{2, 0, 0}, {6, 0, 0}}});
    ASSERT_TRUE(saveFile(*field, folder / "wind.osgt").empty());
    QWidget* above = &shownChild<QSlider>(window, "hour");
    while (!dynamic_cast<editor::PreviewPanel*>(above)) above = above->parentWidget();
    auto& panel = dynamic_cast<editor::PreviewPanel&>(*above);
    panel.useWindFile(QString::fromStdString(folder / "wind.osgt"));
    type(shownChild<QDoubleSpinBox>(window, "longitude"), "10.25");
    EXPECT_TRUE(isNear(running().getParticles().at(0).velocity, {3, 0, 0}, 0.01));

    panel.useWindFile(QString::fromStdString(folder.write("notes.grib", "no forecast")));
    EXPECT_THAT(shownChild<QLabel>(window, "wind note").text().toStdString(), HasSubstr("neither GRIB nor NetCDF"));
    EXPECT_TRUE(isNear(running().getParticles().at(0).velocity, {3, 0, 0}, 0.01));
    shownChild<QToolButton>(window, "close wind").click();
    EXPECT_EQ(running().getParticles().at(0).velocity, osg::Vec3f());
}

TEST_F(Preview, HasASeaOnWhichOnlyTheMarksOfTheEffectAsItIsNowLie) {
    open("eye 0 -9 9\nemitter a { sprite square; Burst { count 1 }; Lifetime { seconds 99 }; Size { width 3 }; Mark { "
         "thickness 3 } }");
    shownChild<QCheckBox>(window, "hasGround").click();
    shownChild<QCheckBox>(window, "hasSea").click();
    EXPECT_FALSE(shownChild<QCheckBox>(window, "hasGround").isChecked());
    const QColor sea = colorAt(window.stage(), 0.1, 0.9);
    EXPECT_GT(sea.blue(), sea.red() + 20);
    EXPECT_EQ(colorAt(window.stage(), 0.5, 0.5), QColor(Qt::white));
    for (const int copies : {3, 2}) {
        shownChild<QSpinBox>(window, "copies").setValue(copies);
        colorAt(window.stage(), 0.5, 0.5);
        EXPECT_EQ(getMarks(*window.stage().viewer().getSceneData(), window.stage().time()).size(), copies);
    }
}

TEST_F(Preview, OverdrawCountsLayersAndTheGridDoesNotShowEdgeOn) {
    open(oneSquare + "Burst { count 3 } }");
    for (int y = -2; y <= 2; ++y) EXPECT_EQ(colorAt(window.stage(), 0.25, 0.5 + 0.002 * y), QColor(Qt::black));
    shownChild<QCheckBox>(window, "showsOverdraw").click();
    EXPECT_NEAR(colorAt(window.stage(), 0.5, 0.5).redF(), 0.4, 0.02);
}

TEST_F(Preview, AHandleChangesItsNumberAndKeepsItsParameter) {
    open("eye 0 -10 0\nparameter size 2 range 1 3\nemitter { Rate; SphereShape { radius 0.5*size } }");
    select("SphereShape");
    running();
    const auto& guides = dynamic_cast<editor::Guides&>(shownChild<QWidget>(window, "guides"));
    const QPoint center = guides.findHandle("center").value();
    const QPoint rim = guides.findHandle("radius").value();
    EXPECT_NEAR(rim.x() - center.x(), 0.5 * window.stage().height() / std::tan(osg::PI / 8.0) / 10.0, 1.5);
    drag(window.stage(), rim, rim + 2 * (rim - center));
    EXPECT_THAT(valueOf("radius"), testing::MatchesRegex("1\\.(4[7-9]|5[0-3]?)\\*size"));
    drag(window.stage(), center, center - QPoint(0, rim.x() - center.x()));
    EXPECT_TRUE(isNear(window.document().selectedPart().get("center").toVector(), {0, 0, 1}, 0.03));
    EXPECT_TRUE(isNear(window.stage().view().eye, {0, -10, 0}, 1e-9));
}

TEST(Outlines, EveryShapeColliderAndZoneHasOneWhoseHandlesChangeNothingAtRest) {
    for (const ModuleInfo* type : Module::getTypes()) {
        const osg::ref_ptr module = new Module(type->name);
        const editor::Outline outline = internal::outlineOf(
            *module, [](const std::string&) { return 1.0; }, 2.0);
        if (QString(type->name.c_str())
                .contains(QRegularExpression("Shape|Collider|Kill|Vortex|Attractor|Acceleration")) &&
            type->name != "MeshCollider")
            EXPECT_FALSE(outline.handles.empty()) << type->name;
        for (const editor::Outline::Handle& handle : outline.handles)
            EXPECT_EQ(handle.valueAt(handle.position).toString(), module->get(handle.property).toString())
                << type->name;
    }
}

TEST_F(Preview, IsExportedAsAnAnimation) {
    whenAsked([this](QWidget& dialog) {
        dialog.findChildren<QDoubleSpinBox*>().at(1)->setValue(0.4);
        answerWithFile("clip.webp");
        dynamic_cast<QDialog&>(dialog).accept();
    });
    trigger("export");
    EXPECT_THAT(runScript(folder, "webpmux -info clip.webp").out,
                testing::AllOf(HasSubstr("Canvas size: 640 x"), HasSubstr("Number of frames: 10")));
    EXPECT_EQ(window.stage().time(), 1.0);
}

struct Placing : Editor {
    void selectPart(const QString& name) {
        auto& tree = shownChild<QTreeWidget>(window, "parts");
        QTest::mouseClick(tree.viewport(), Qt::LeftButton, {},
                          tree.visualItemRect(tree.findItems(name, Qt::MatchRecursive).at(0)).center());
    }

    static osg::Vec3d placeOf(osg::Node& scene, std::size_t index) {
        return editor::toScene(*findParticleNodes(scene).at(index), scene).getTrans();
    }
};

TEST_F(Placing, EffectsGoOnAModelsPartsByNumbersAndDraggersAndAreSavedWithIt) {
    const std::string model =
        folder.write("boat.obj", "v 0 0 0\nv 4 0 0\nv 4 2 0\nv 0 2 0\nv 2 4 0\no hull\nf 1 2 3 4\no mast\nf 4 3 5\n");
    ASSERT_TRUE(window.open(model.c_str())) << label("messages");
    EXPECT_NE(colorAt(window.stage(), 0.52, 0.6), colorAt(window.stage(), 0.02, 0.02));
    window.stage().setView({{2, -12, 2}, {2, 0, 2}});
    selectPart("mast");
    trigger("place new");
    EXPECT_TRUE(isNear(placeOf(*window.document().scene(), 0), {2, 0, 3}, 1e-6));
    type(shownChild<QDoubleSpinBox>(window, "placement", 2), "2");
    type(shownChild<QDoubleSpinBox>(window, "placement", 4), "90");
    EXPECT_TRUE(isNear(osg::Matrixd::transform3x3(osg::Vec3d(0, 0, 1), window.document().selectedPlacement()->matrix),
                       {1, 0, 0}, 1e-9));

    running();
    const osg::Camera& camera = *window.stage().viewer().getCamera();
    const auto pixelOf = [&](const osg::Vec3d& point) {
        const osg::Vec3d place =
            point * camera.getViewMatrix() * camera.getProjectionMatrix() * camera.getViewport()->computeWindowMatrix();
        return QPoint(qRound(place.x()), window.stage().height() - qRound(place.y()));
    };
    drag(window.stage(), pixelOf({2.6, 0, 2}), pixelOf({3.6, 0, 2}));
    running();
    EXPECT_TRUE(isNear(placeOf(*window.document().scene(), 0), {3, 0, 2}, 0.05));

    answerWithFile("boat.osgt");
    shortcut(Qt::Key_S);
    const osg::ref_ptr<osg::Node> saved = osgDB::readRefNodeFile(folder / "boat.osgt");
    EXPECT_TRUE(isNear(placeOf(*saved, 0), placeOf(*window.document().scene(), 0), 1e-12));
    EXPECT_THAT(readText(folder / "boat.osgt"), HasSubstr("hull"));

    shownChild<QToolButton>(window, "remove effect").click();
    EXPECT_TRUE(findParticleNodes(*window.document().scene()).empty());
    running();
    shortcut(Qt::Key_Z);
    EXPECT_TRUE(isNear(placeOf(*saved, 0), placeOf(*window.document().scene(), 0), 1e-12));
}

TEST_F(Placing, NumbersEditTheSelectedModelAndLeaveTheEffect) {
    window.document().addModel(folder.write("wedge.obj", "v 0 0 0\nv 4 0 0\nv 0 1 0\no hull\nf 1 2 3\n").c_str());
    const auto cornerInTheScene = [](osg::Node& scene) {
        osg::ComputeBoundsVisitor bounds;
        scene.asGroup()->getChild(0)->accept(bounds);
        return osg::Vec3d(bounds.getBoundingBox()._max);
    };
    const osg::Vec3d before = cornerInTheScene(*window.document().scene());
    selectPart("hull");
    type(shownChild<QDoubleSpinBox>(window, "placement", 5), "90");
    type(shownChild<QDoubleSpinBox>(window, "placement", 0), "7");
    EXPECT_TRUE(window.document().selectedPlacement()->matrix.isIdentity());
    ASSERT_TRUE(window.document().saveAs((folder / "scene.osgt").c_str()));
    EXPECT_TRUE(isNear(cornerInTheScene(*makeNode(loadFile(folder / "scene.osgt").object)), {7, 4, before.z()}, 1e-5));
    shortcut(Qt::Key_Z);
    EXPECT_TRUE(isNear(cornerInTheScene(*window.document().scene()), before, 1e-5));
}

TEST_F(Placing, AnEffectIsGivenAModelAndIsNotSavedOverAsAScene) {
    ASSERT_TRUE(window.document().fitsItsFile());
    window.document().addModel(SOURCE_DIR "/data/models/rocket.osgt");
    EXPECT_FALSE(window.document().fitsItsFile());
    type(shownChild<QDoubleSpinBox>(window, "placement", 1), "-3.5");
    EXPECT_EQ(placeOf(*window.document().scene(), 0), osg::Vec3d(0, -3.5, 0));
    EXPECT_EQ(running().getCount(), 100U);
    for (int edit = 0; edit < 2; ++edit) shortcut(Qt::Key_Z);
    EXPECT_TRUE(window.document().fitsItsFile());
    EXPECT_EQ(running().getCount(), 100U);
}

} // namespace
} // namespace tests
