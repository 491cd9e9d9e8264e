#include "viewer/Desktop.h"

#include "support/FixedFunction.h"

#include <QAbstractEventDispatcher>
#include <QApplication>
#include <QTimer>
#include <QWindow>

namespace tests {
namespace {

/// One application for all the tests, with settings and a cache of its own.
class Desktop : public testing::Environment {
public:
    void SetUp() override {
        for (const char* variable : {"XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR"})
            qputenv(variable, (_home / "").c_str());
        // A test that starts a second process has the two share their data.
        qputenv("XDG_DATA_HOME", qEnvironmentVariable("TEST_DATA_HOME", (_home / "").c_str()).toLocal8Bit());
        std::filesystem::permissions(_home / "", std::filesystem::perms::owner_all);
        QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
        if (qEnvironmentVariableIsSet("TEST_CORE_PROFILE") || particleTools::isOsgCore) {
            particleTools::emulateFixedFunction();
            QSurfaceFormat format;
            format.setVersion(3, 3);
            format.setProfile(QSurfaceFormat::CoreProfile);
            QSurfaceFormat::setDefaultFormat(format);
        }
        QApplication::setOrganizationName("tests");
        _application.emplace(_argumentCount, &_argument);
    }

    void TearDown() override { _application.reset(); }

private:
    TemporaryFolder _home;
    std::string _name = "viewerTests";
    char* _argument = _name.data();
    int _argumentCount = 1;
    std::optional<QApplication> _application;
};

const testing::Environment* const desktop = testing::AddGlobalTestEnvironment(new Desktop);

} // namespace

void showAndActivate(QWidget& window) {
    window.show();
    ASSERT_TRUE(QTest::qWaitForWindowExposed(&window));
    window.activateWindow();
    ASSERT_TRUE(QTest::qWaitForWindowActive(&window));
}

void drag(QWidget& widget, const QPoint& from, const QPoint& to, Qt::MouseButton button, Qt::KeyboardModifiers keys) {
    QWindow* window = widget.window()->windowHandle();
    const auto at = [&](double share) { return widget.mapTo(widget.window(), from + (to - from) * share); };
    QTest::mousePress(window, button, keys, at(0.0));
    for (const double share : {0.25, 0.5, 0.75, 1.0}) QTest::mouseMove(window, at(share));
    QTest::mouseRelease(window, button, keys, at(1.0));
}

void settle() {
    for (int round = 0; round < 8; ++round) {
        QApplication::processEvents();
        QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }
}

void passTime(QWidget& widget, double seconds) {
    TestClock::pass(seconds);
    for (const QAbstractEventDispatcher::TimerInfo& timer :
         QAbstractEventDispatcher::instance()->registeredTimers(&widget)) {
        QTimerEvent timeout(timer.timerId);
        if (timer.interval <= 1000.0 * seconds) QApplication::sendEvent(&widget, &timeout);
    }
    settle();
}

bool handleEventsUntil(const std::function<bool()>& condition) {
    return QTest::qWaitFor(
        [&] {
            for (QTimer* delay : QApplication::instance()->findChildren<QTimer*>(QString(), Qt::FindDirectChildrenOnly))
                if (delay->isActive() && delay->isSingleShot()) delay->start(0);
            return condition();
        },
        60000);
}

void whenAsked(const std::function<void(QWidget&)>& answer) {
    QTimer::singleShot(0, [answer] {
        if (QWidget* dialog = QApplication::activeModalWidget()) answer(*dialog);
        else whenAsked(answer);
    });
}

} // namespace tests
