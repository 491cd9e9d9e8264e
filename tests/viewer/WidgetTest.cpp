#include "ParticleWidget.h"
#include "viewer/Desktop.h"

#include <QDockWidget>
#include <QLineEdit>
#include <QMainWindow>
#include <QOpenGLContext>
#include <QOpenGLFunctions>
#include <QVBoxLayout>
#include <osgDB/ReadFile>

#include <array>

namespace tests {
namespace {

int largestDifference(const QImage& first, const QImage& second) {
    if (first.size() != second.size()) return 255;
    int largest = 0;
    for (qsizetype byte = 0; byte < first.sizeInBytes(); ++byte)
        largest = std::max(largest, std::abs(first.bits()[byte] - second.bits()[byte]));
    return largest;
}

/// Fails the test on anything that OSG warns of, which includes GL errors.
struct FailOnWarning : osg::NotifyHandler {
    void notify(osg::NotifySeverity severity, const char* message) override {
        EXPECT_GT(severity, osg::WARN) << message;
    }
};

struct WidgetOnTestClock : ParticleWidget {
    using ParticleWidget::ParticleWidget;
    double realTime() const override { return osgParticleLesson::internal::realTime(); }
};

class Widget : public testing::Test {
protected:
    Widget() {
        osg::setNotifyHandler(new FailOnWarning);
        node->seek(0.3);
        view->setScene(node);
        view->setPaused(true);
        view->setFixedSize(800, 600);
        window.setLayout(new QVBoxLayout);
        window.layout()->addWidget(view);
        window.layout()->addWidget(new QLineEdit);
        showAndActivate(window);
        view->setFocus();
    }

    void TearDown() override { osg::setNotifyHandler(new osg::StandardNotifyHandler); }

    osg::ref_ptr<ParticleNode> node =
        static_cast<ParticleNode*>(makeNode(loadEffect(dataPath("effects/lesson19.osgt"))).get());
    QWidget window;
    ParticleWidget* view = new WidgetOnTestClock;
};

TEST_F(Widget, TheManualsCodeShowsAFire) {
    osgDB::Registry::instance()->getDataFilePathList().push_back(dataPath(""));
    QWidget* const parent = &window;
#include "editor1.inc"
    ASSERT_TRUE(widget->scene());
    EXPECT_EQ(findParticleNodes(*widget->scene()).size(), 1U);
}

struct PointerLog : osgGA::GUIEventHandler {
    bool handle(const osgGA::GUIEventAdapter& event, osgGA::GUIActionAdapter& /*actions*/) override {
        if (event.getEventType() == osgGA::GUIEventAdapter::PUSH)
            at.set(event.getXnormalized(), event.getYnormalized());
        return false;
    }

    osg::Vec2d at;
};

TEST_F(Widget, ViewportAndPointerFollowTheDisplayScale) {
    const double scale = qEnvironmentVariable("QT_SCALE_FACTOR", "1").toDouble();
    const osg::ref_ptr log = new PointerLog;
    view->viewer().addEventHandler(log);
    drag(*view, {600, 100}, {600, 100});
    const QImage picture = view->grabFramebuffer();
    const osg::Viewport& viewport = *view->viewer().getCamera()->getViewport();
    EXPECT_EQ(viewport.width(), 800 * scale);
    EXPECT_EQ(viewport.height(), 600 * scale);
    EXPECT_EQ(picture.size(), QSize(800, 600) * scale);
    EXPECT_EQ(picture.pixel(picture.rect().center()), qRgb(255, 255, 255));
    EXPECT_NEAR((log->at.x() + 1.0) / 2.0 * viewport.width(), 600 * scale, 1.0);
    EXPECT_NEAR((1.0 - log->at.y()) / 2.0 * viewport.height(), 100 * scale, 1.0);
}

TEST_F(Widget, OrbitsPansAndZoomsFromThePreferredView) {
    const auto after = [&](Qt::MouseButton button, Qt::KeyboardModifiers keys = {}) {
        view->setView(findView(*node));
        drag(*view, {400, 300}, {480, 360}, button, keys);
        view->grabFramebuffer();
        return view->view();
    };
    EXPECT_TRUE(isNear(view->view().eye, {0, -40, 0}, 1e-6));
    const PreferredView orbited = after(Qt::LeftButton);
    EXPECT_NEAR(orbited.eye.length(), 40.0, 1e-6);
    EXPECT_LT(orbited.eye.x(), -1.0);
    for (const PreferredView& panned : {after(Qt::MiddleButton), after(Qt::LeftButton, Qt::ShiftModifier)}) {
        EXPECT_LT(panned.target.x(), -1.0);
        EXPECT_TRUE(isNear(panned.eye - panned.target, {0, -40, 0}, 1e-6));
    }
    const double zoomed = after(Qt::RightButton).eye.length();
    EXPECT_GT(std::abs(zoomed - 40.0), 1.0);
    QWheelEvent wheel({9, 9}, {9, 9}, {}, {0, 120}, Qt::NoButton, Qt::NoModifier, Qt::NoScrollPhase, false);
    QApplication::sendEvent(view, &wheel);
    view->grabFramebuffer();
    EXPECT_NEAR(view->view().eye.length(), 0.9 * zoomed, 1e-3);
}

TEST_F(Widget, EveryKeyOfTheLessonArrivesAndLeavesTheCameraAlone) {
    drag(*view, {400, 300}, {480, 360});
    view->grabFramebuffer();
    const osg::Vec3d eye = view->view().eye;
    const auto change = [&](Qt::Key key, Qt::KeyboardModifiers keys, const char* parameter) {
        const double before = *node->getParameter(parameter);
        QTest::keyClick(window.windowHandle(), key, keys);
        view->grabFramebuffer();
        return *node->getParameter(parameter) - before;
    };
    using Row = std::tuple<Qt::Key, const char*, double>;
    for (const auto& [key, parameter, step] :
         {Row{Qt::Key_6, "gravity_x", 0.01}, Row{Qt::Key_4, "gravity_x", -0.01}, Row{Qt::Key_8, "gravity_y", 0.01},
          Row{Qt::Key_2, "gravity_y", -0.01}, Row{Qt::Key_Plus, "slowdown", -0.01},
          Row{Qt::Key_Minus, "slowdown", 0.01}, Row{Qt::Key_PageUp, "zoom", 0.1}, Row{Qt::Key_PageDown, "zoom", -0.1}})
        for (const Qt::KeyboardModifier where : {Qt::NoModifier, Qt::KeypadModifier})
            EXPECT_NEAR(change(key, where, parameter), step, 1e-9) << key;
    for (const auto& [key, parameter, step] :
         {Row{Qt::Key_Right, "speed_x", 1}, Row{Qt::Key_Left, "speed_x", -1}, Row{Qt::Key_Up, "speed_y", 1},
          Row{Qt::Key_Down, "speed_y", -1}, Row{Qt::Key_Return, "rainbow", -1}, Row{Qt::Key_Enter, "rainbow", 1},
          Row{Qt::Key_Space, "color", 1}})
        EXPECT_EQ(change(key, {}, parameter), step) << key;
    EXPECT_NEAR(change(Qt::Key_Up, Qt::KeypadModifier, "gravity_y"), 0.01, 1e-9);

    view->setTime(view->time() + 0.01);
    change(Qt::Key_Tab, {}, "zoom");
    EXPECT_LT(momentsOf(node->getSimulation().getParticles()).spread.x(), 0.1);
    EXPECT_TRUE(view->hasFocus());
    EXPECT_EQ(view->view().eye, eye);
}

TEST_F(Widget, SurvivesBeingFloatedAndDocked) {
    QMainWindow host;
    auto* dock = new QDockWidget;
    view->setFixedSize(320, 240);
    dock->setWidget(view);
    host.addDockWidget(Qt::LeftDockWidgetArea, dock);
    showAndActivate(host);
    const QImage first = view->grabFramebuffer();
    ASSERT_EQ(first.pixel(160, 120), qRgb(255, 255, 255));
    int contextsLost = 0;
    for (int move = 0; move < 40; ++move) {
        QObject::connect(view->context(), &QOpenGLContext::aboutToBeDestroyed, &host, [&] { ++contextsLost; });
        dock->setFloating(move % 2 == 0);
        ASSERT_TRUE(QTest::qWaitForWindowExposed(view->window()));
        ASSERT_LE(largestDifference(view->grabFramebuffer(), first), 2) << move;
        view->makeCurrent();
        ASSERT_EQ(view->context()->functions()->glGetError(), GL_NO_ERROR);
    }
    EXPECT_GE(contextsLost, 40);
    delete view;
}

TEST_F(Widget, TwoShowOneSceneOnOneClock) {
    WidgetOnTestClock second;
    second.setScene(node);
    second.setFixedSize(view->size());
    showAndActivate(second);
    second.setPaused(false);
    settle();
    passTime(second, 0.25);
    ASSERT_NEAR(view->time(), 0.25, 1e-6);
    view->setPaused(true);
    EXPECT_LE(largestDifference(view->grabFramebuffer(), second.grabFramebuffer()), 2);
    EXPECT_EQ(node->getSimulation().getHash(), hashAt(node->getEffect(), 0.3 + view->time()));
}

TEST_F(Widget, DrawsNothingWhilePausedAndUntouched) {
    int frames = 0;
    passTime(*view, 1.0);
    view->afterFrame = [&](double) { ++frames; };
    passTime(*view, 1.0);
    EXPECT_EQ(frames, 0);
    view->setPaused(false);
    for (int frame = 0; frame < 4; ++frame) passTime(*view, 0.1);
    EXPECT_GE(frames, 4);
}

TEST_F(Widget, LetsNoAlphaThrough) {
    view->setView({{0, -40, 0}, {}, {0, 0, 1}, 45.0, {0.2, 0.2, 0.2, 0.0}});
    view->grabFramebuffer();
    view->makeCurrent();
    std::array<unsigned char, 4> pixel{};
    view->context()->functions()->glReadPixels(1, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel.data());
    EXPECT_THAT(pixel, testing::ElementsAre(51, 51, 51, 255));
}

} // namespace
} // namespace tests
