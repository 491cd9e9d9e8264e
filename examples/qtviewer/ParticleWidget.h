#pragma once

#include <osgParticleLesson/Scene.h>

#include <QBasicTimer>
#include <QInputEvent>
#include <QOpenGLWidget>
#include <osgViewer/Viewer>

#include <functional>
#include <memory>

/// Shows an OpenSceneGraph scene in a Qt 5 or Qt 6 program. It asks for the compatibility profile, unless Qt's default
/// format, or one that you set before it is shown, has the core profile.
///
/// The left button orbits, the middle one or Shift with the left pans, and the right one or the wheel zooms. Keys go
/// to the scene's event handlers first. Widgets that are given the same scene share one clock.
class ParticleWidget : public QOpenGLWidget {
public:
    /// It shows nothing until it has a scene.
    explicit ParticleWidget(QWidget* parent = nullptr);
    ~ParticleWidget() override;

    /// Shows the scene from its preferred view, and holds a reference to it.
    void setScene(osg::Node* scene);
    osg::Node* scene() const { return _viewer->getSceneData(); } ///< Null if it has none.

    /// The viewer that draws the widget, for handlers and cameras of your own.
    osgViewer::Viewer& viewer() { return *_viewer; }

    /// Moves the camera, and makes this its home.
    void setView(const osgParticleLesson::PreferredView& view);
    osgParticleLesson::PreferredView view() const; ///< Where the camera is now.

    /// While paused, the widget draws only after an event or a call of update().
    void setPaused(bool paused);
    bool isPaused() const; ///< False by default.

    /// Seconds of simulation time for each real second.
    void setSpeed(double speed);
    double speed() const; ///< 1 by default.

    /// The simulation time, in seconds. The next frame shows exactly the time that is set.
    void setTime(double time);
    double time() const; ///< The simulation time, in seconds.

    /// Called after each frame, with the milliseconds that its update traversal took.
    std::function<void(double updateTime)> afterFrame;

protected:
    /// Seconds on the clock that drives the simulation time. Override it to follow a clock of your own.
    virtual double realTime() const;

    /// @cond
    void initializeGL() override;
    void paintGL() override;
    void timerEvent(QTimerEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void keyReleaseEvent(QKeyEvent* event) override;
    bool focusNextPrevChild(bool next) override;
    /// @endcond

private:
    struct Clock;

    void useClockOf(const osg::Node* scene);
    void releaseContext();
    void fitViewport();
    osgGA::EventQueue& queueFor(const QInputEvent& event);

    osg::ref_ptr<osgViewer::Viewer> _viewer;
    osg::ref_ptr<osgViewer::GraphicsWindowEmbedded> _window;
    std::shared_ptr<Clock> _clock;
    QBasicTimer _nextFrame;
    double _fieldOfView = 45.0;
    unsigned int _leftButtonActsAs = 1;
    int _wheelAngle = 0;
};
