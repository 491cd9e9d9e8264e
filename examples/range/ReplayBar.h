#pragma once

#include <osg/Camera>
#include <osg/MatrixTransform>
#include <osgGA/GUIEventHandler>
#include <osgText/Text>

namespace range {

/// The exercise's clock, with a slider at the foot of the window and keys that move it.
class ReplayBar : public osgGA::GUIEventHandler {
public:
    explicit ReplayBar(double length);

    /// Returns the camera that draws the bar, which the caller adds to the scene.
    osg::Camera* overlay() const { return _overlay; }

    /// Moves the clock on by `seconds` unless it is paused or being dragged, and returns the time to show.
    double advance(double seconds);

    void setRemark(const std::string& remark);

    bool handle(const osgGA::GUIEventAdapter& event, osgGA::GUIActionAdapter& actions) override;
    using GUIEventHandler::handle;

private:
    double _length;
    double _time = 0.0;
    double _direction = 1.0; ///< -1 while it plays backwards.
    bool _isPaused = false;
    bool _isDragged = false;
    osg::ref_ptr<osg::Camera> _overlay = new osg::Camera;
    osg::ref_ptr<osg::MatrixTransform> _played = new osg::MatrixTransform;
    osg::ref_ptr<osgText::Text> _label = new osgText::Text;
};

} // namespace range
