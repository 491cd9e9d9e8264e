#include "ParticleWidget.h"

#include <QKeyEvent>
#include <QOpenGLContext>
#include <QOpenGLFunctions>
#include <QScreen>
#include <osgGA/OrbitManipulator>
#include <osgViewer/Renderer>

#include <array>
#include <chrono>
#include <map>
#include <optional>
#include <set>

namespace {

using OsgEvent = osgGA::GUIEventAdapter;

int keypadSymbol(int key) {
    if (key >= Qt::Key_Asterisk && key <= Qt::Key_9) return OsgEvent::KEY_KP_Multiply + key - Qt::Key_Asterisk;
    static const std::map<int, int> symbols{
        {Qt::Key_Left, OsgEvent::KEY_KP_Left},      {Qt::Key_Right, OsgEvent::KEY_KP_Right},
        {Qt::Key_Up, OsgEvent::KEY_KP_Up},          {Qt::Key_Down, OsgEvent::KEY_KP_Down},
        {Qt::Key_PageUp, OsgEvent::KEY_KP_Page_Up}, {Qt::Key_PageDown, OsgEvent::KEY_KP_Page_Down},
        {Qt::Key_Home, OsgEvent::KEY_KP_Home},      {Qt::Key_End, OsgEvent::KEY_KP_End},
        {Qt::Key_Clear, OsgEvent::KEY_KP_Begin},    {Qt::Key_Insert, OsgEvent::KEY_KP_Insert}};
    return symbols.count(key) > 0 ? symbols.at(key) : 0;
}

/// Returns OSG's symbol for the key, or 0 if OSG has none.
int keySymbol(const QKeyEvent& event) {
    static const std::map<int, int> symbols{{Qt::Key_Escape, OsgEvent::KEY_Escape},
                                            {Qt::Key_Tab, OsgEvent::KEY_Tab},
                                            {Qt::Key_Backspace, OsgEvent::KEY_BackSpace},
                                            {Qt::Key_Return, OsgEvent::KEY_Return},
                                            {Qt::Key_Enter, OsgEvent::KEY_KP_Enter},
                                            {Qt::Key_Insert, OsgEvent::KEY_Insert},
                                            {Qt::Key_Delete, OsgEvent::KEY_Delete},
                                            {Qt::Key_Home, OsgEvent::KEY_Home},
                                            {Qt::Key_End, OsgEvent::KEY_End},
                                            {Qt::Key_Left, OsgEvent::KEY_Left},
                                            {Qt::Key_Right, OsgEvent::KEY_Right},
                                            {Qt::Key_Up, OsgEvent::KEY_Up},
                                            {Qt::Key_Down, OsgEvent::KEY_Down},
                                            {Qt::Key_PageUp, OsgEvent::KEY_Page_Up},
                                            {Qt::Key_PageDown, OsgEvent::KEY_Page_Down}};
    const int key = event.key();
    if (event.modifiers().testFlag(Qt::KeypadModifier) && keypadSymbol(key) != 0) return keypadSymbol(key);
    if (symbols.count(key) > 0) return symbols.at(key);
    if (key >= Qt::Key_F1 && key <= Qt::Key_F35) return OsgEvent::KEY_F1 + key - Qt::Key_F1;
    if (event.text().size() == 1 && event.text()[0].isPrint()) return event.text()[0].unicode();
    return key >= Qt::Key_Space && key <= Qt::Key_AsciiTilde ? QChar(key).toLower().unicode() : 0;
}

unsigned int buttonNumber(Qt::MouseButton button) {
    return button == Qt::MiddleButton ? 2 : button == Qt::RightButton ? 3 : 1;
}

/// The core profile draws only from buffers and vertex array objects. OSG's own switch for that is global.
struct CoreStateAccess : osg::State {
    static void forceBuffers(osg::State& state) {
        state.*(&CoreStateAccess::_forceVertexBufferObject) = state.*(&CoreStateAccess::_forceVertexArrayObject) = true;
    }
};

QPointF positionOf(const QMouseEvent& event) {
#if QT_VERSION_MAJOR >= 6
    return event.position();
#else
    return event.localPos();
#endif
}

/// A translucent particle lowers the frame buffer's alpha, through which the desktop would show.
void makeOpaque(QOpenGLFunctions& gl) {
    std::array<GLboolean, 4> mask{};
    gl.glGetBooleanv(GL_COLOR_WRITEMASK, mask.data());
    gl.glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_TRUE);
    gl.glClearColor(0.0F, 0.0F, 0.0F, 1.0F);
    gl.glClear(GL_COLOR_BUFFER_BIT);
    gl.glColorMask(mask[0], mask[1], mask[2], mask[3]);
}

} // namespace

struct ParticleWidget::Clock {
    /// Advances the time by the real time since the last tick, multiplied by the speed.
    void tick(double now) {
        if (lastTick) time += speed * (now - *lastTick);
        if (!paused) lastTick = now;
        ++frameNumber;
    }

    void holdAndRedraw() {
        lastTick.reset();
        for (QWidget* widget : widgets) widget->update();
    }

    double time = 0.0;
    double speed = 1.0;
    bool paused = false;
    unsigned int frameNumber = 0;
    std::optional<double> lastTick;
    std::set<QWidget*> widgets;
};

ParticleWidget::ParticleWidget(QWidget* parent) : QOpenGLWidget(parent), _viewer(new osgViewer::Viewer) {
    QSurfaceFormat wanted = format();
    wanted.setRenderableType(QSurfaceFormat::OpenGL);
#ifndef OSG_GL_FIXED_FUNCTION_AVAILABLE
    if (wanted.profile() == QSurfaceFormat::NoProfile) wanted.setProfile(QSurfaceFormat::CoreProfile);
#endif
    if (wanted.profile() != QSurfaceFormat::CoreProfile) wanted.setProfile(QSurfaceFormat::CompatibilityProfile);
    wanted.setOption(QSurfaceFormat::DeprecatedFunctions); // Without it, a core profile has no wide lines.
    wanted.setDepthBufferSize(24);
    // NVIDIA's driver gives no more than the version that is asked for, and compute shaders need 4.3.
    wanted.setVersion(4, 3);
    QOpenGLContext trial;
    trial.setFormat(wanted);
    if (!trial.create() || trial.format().version() < wanted.version()) wanted.setVersion(3, 3);
    setFormat(wanted);
    setFocusPolicy(Qt::StrongFocus);

    const osg::ref_ptr orbit = new osgGA::OrbitManipulator;
    orbit->setAllowThrow(false);
    orbit->setWheelZoomFactor(-0.1);
    _viewer->setCameraManipulator(orbit);
    _viewer->setThreadingModel(osgViewer::Viewer::SingleThreaded);
    _viewer->setUseConfigureAffinity(false);
    _viewer->setKeyEventSetsDone(0);
    _viewer->setReleaseContextAtEndOfFrameHint(false);
    useClockOf(nullptr);
}

ParticleWidget::~ParticleWidget() {
    releaseContext();
    _clock->widgets.erase(this);
}

void ParticleWidget::useClockOf(const osg::Node* scene) {
    static std::map<const osg::Node*, std::weak_ptr<Clock>> clocks;
    if (_clock) _clock->widgets.erase(this);
    _clock = scene ? clocks[scene].lock() : nullptr;
    if (!_clock) _clock = std::make_shared<Clock>();
    _clock->widgets.insert(this);
    clocks[scene] = _clock;
    for (auto entry = clocks.begin(); entry != clocks.end();)
        entry = entry->second.expired() ? clocks.erase(entry) : std::next(entry);
}

void ParticleWidget::setScene(osg::Node* scene) {
    useClockOf(scene);
    _viewer->setSceneData(scene);
    if (scene) setView(osgParticleLesson::findView(*scene, static_cast<double>(width()) / std::max(height(), 1)));
    update();
}

void ParticleWidget::setView(const osgParticleLesson::PreferredView& view) {
    _fieldOfView = view.fieldOfView;
    _viewer->getCamera()->setClearColor(view.background);
    _viewer->getCameraManipulator()->setHomePosition(view.eye, view.target, view.up);
    _viewer->getCameraManipulator()->home(0.0);
    update();
}

osgParticleLesson::PreferredView ParticleWidget::view() const {
    osgParticleLesson::PreferredView view;
    if (const auto* orbit = dynamic_cast<const osgGA::StandardManipulator*>(_viewer->getCameraManipulator()))
        orbit->getTransformation(view.eye, view.target, view.up);
    view.fieldOfView = _fieldOfView;
    view.background = _viewer->getCamera()->getClearColor();
    return view;
}

void ParticleWidget::setPaused(bool paused) {
    _clock->paused = paused;
    _clock->holdAndRedraw();
}

bool ParticleWidget::isPaused() const { return _clock->paused; }

void ParticleWidget::setSpeed(double speed) { _clock->speed = speed; }

double ParticleWidget::speed() const { return _clock->speed; }

void ParticleWidget::setTime(double time) {
    _clock->time = time;
    _clock->holdAndRedraw();
}

double ParticleWidget::time() const { return _clock->time; }

// Qt replaces the context whenever the widget moves to another window, so OSG gets a new one of its own each time.
void ParticleWidget::initializeGL() {
    _window = new osgViewer::GraphicsWindowEmbedded(0, 0, 1, 1);
#ifdef OSG_GL_FIXED_FUNCTION_AVAILABLE
    if (context()->format().profile() == QSurfaceFormat::CoreProfile) {
        osg::State& state = *_window->getState();
        state.setUseModelViewAndProjectionUniforms(true);
        state.setUseVertexAttributeAliasing(true);
        for (const GLenum legacy : {GL_ALPHA_TEST, GL_COLOR_MATERIAL, GL_LIGHTING, GL_LIGHT0, GL_NORMALIZE})
            state.setModeValidity(legacy, false);

        // An OSG that was built for the compatibility profile makes fixed-function calls, and would report each.
        state.setCheckForGLErrors(osg::State::NEVER_CHECK_GL_ERRORS);
        state.initializeExtensionProcs();
        CoreStateAccess::forceBuffers(state);
    }
#endif
    _viewer->getCamera()->setGraphicsContext(_window);
    _viewer->setStartTick(_viewer->getStartTick());
    _viewer->setDone(false);
    connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, [this] { releaseContext(); });
}

void ParticleWidget::releaseContext() {
    if (!_window) return;
    disconnect(context(), nullptr, this, nullptr);
    makeCurrent();
    _window->close();
    _viewer->getCamera()->setGraphicsContext(nullptr);
    _window = nullptr;
    doneCurrent();
}

void ParticleWidget::fitViewport() {
    const QSize pixels = (size() * devicePixelRatioF()).expandedTo({1, 1});
    if (pixels != QSize(_window->getTraits()->width, _window->getTraits()->height)) {
        _window->resized(0, 0, pixels.width(), pixels.height());
        _window->getEventQueue()->windowResize(0, 0, pixels.width(), pixels.height());
    }
    osg::Camera& camera = *_viewer->getCamera();
    camera.setViewport(0, 0, pixels.width(), pixels.height());
    camera.setProjectionMatrixAsPerspective(_fieldOfView, camera.getViewport()->aspectRatio(), 0.1, 10000.0);
}

double ParticleWidget::realTime() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void ParticleWidget::paintGL() {
    fitViewport();
    _window->setDefaultFboId(defaultFramebufferObject());
    // Qt binds textures of its own between frames.
    _window->getState()->dirtyAllAttributes();

    _clock->tick(realTime());
    _viewer->advance(_clock->time);
    _viewer->getFrameStamp()->setFrameNumber(_clock->frameNumber);
    _viewer->eventTraversal();
    const double updateStart = realTime();
    _viewer->updateTraversal();
    const double updateTime = 1000.0 * (realTime() - updateStart);
    if (!_clock->paused)
        _nextFrame.start(static_cast<int>(1000.0 / std::max(screen()->refreshRate(), 30.0)), Qt::PreciseTimer, this);
#ifdef OSG_GL_FIXED_FUNCTION_AVAILABLE
    // Compiling a new scene ahead would report OSG's own fixed-function calls.
    if (context()->format().profile() == QSurfaceFormat::CoreProfile)
        static_cast<osgViewer::Renderer*>(_viewer->getCamera()->getRenderer())->setCompileOnNextDraw(false);
#endif
    _viewer->renderingTraversals();
    makeOpaque(*context()->functions());
    if (afterFrame) afterFrame(updateTime);
}

void ParticleWidget::timerEvent(QTimerEvent* event) {
    if (event->timerId() != _nextFrame.timerId()) return QOpenGLWidget::timerEvent(event);
    _nextFrame.stop();
    update();
}

/// Returns OSG's event queue with the event's modifier keys set, and requests a frame that will handle the event.
osgGA::EventQueue& ParticleWidget::queueFor(const QInputEvent& event) {
    osgGA::EventQueue& queue = _window ? *_window->getEventQueue() : *_viewer->getEventQueue();
    const auto held = [&](Qt::KeyboardModifier modifier, int mask) {
        return event.modifiers().testFlag(modifier) ? mask : 0;
    };
    queue.getCurrentEventState()->setModKeyMask(held(Qt::ShiftModifier, OsgEvent::MODKEY_SHIFT) |
                                                held(Qt::ControlModifier, OsgEvent::MODKEY_CTRL) |
                                                held(Qt::AltModifier, OsgEvent::MODKEY_ALT));
    update();
    return queue;
}

void ParticleWidget::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton)
        _leftButtonActsAs =
            buttonNumber(event->modifiers().testFlag(Qt::ShiftModifier) ? Qt::MiddleButton : Qt::LeftButton);
    const QPointF at = positionOf(*event) * devicePixelRatioF();
    queueFor(*event).mouseButtonPress(
        at.x(), at.y(), event->button() == Qt::LeftButton ? _leftButtonActsAs : buttonNumber(event->button()));
}

void ParticleWidget::mouseReleaseEvent(QMouseEvent* event) {
    const QPointF at = positionOf(*event) * devicePixelRatioF();
    queueFor(*event).mouseButtonRelease(
        at.x(), at.y(), event->button() == Qt::LeftButton ? _leftButtonActsAs : buttonNumber(event->button()));
}

void ParticleWidget::mouseMoveEvent(QMouseEvent* event) {
    const QPointF at = positionOf(*event) * devicePixelRatioF();
    queueFor(*event).mouseMotion(at.x(), at.y());
}

void ParticleWidget::wheelEvent(QWheelEvent* event) {
    // A touchpad sends many small angles for one notch of a wheel.
    constexpr int notch = QWheelEvent::DefaultDeltasPerStep;
    for (_wheelAngle += event->angleDelta().y(); std::abs(_wheelAngle) >= notch;
         _wheelAngle -= _wheelAngle > 0 ? notch : -notch)
        queueFor(*event).mouseScroll(_wheelAngle > 0 ? OsgEvent::SCROLL_UP : OsgEvent::SCROLL_DOWN);
}

void ParticleWidget::keyPressEvent(QKeyEvent* event) {
    if (const int symbol = keySymbol(*event)) queueFor(*event).keyPress(symbol);
    if (event->key() == Qt::Key_Escape) event->ignore();
}

void ParticleWidget::keyReleaseEvent(QKeyEvent* event) {
    if (const int symbol = keySymbol(*event); symbol != 0 && !event->isAutoRepeat())
        queueFor(*event).keyRelease(symbol);
}

/// Tab belongs to the scene. Shift with Tab still leaves the widget.
bool ParticleWidget::focusNextPrevChild(bool next) { return !next && QOpenGLWidget::focusNextPrevChild(next); }
