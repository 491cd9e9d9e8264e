#include "ReplayBar.h"

#include <algorithm>

namespace range {
namespace {

/// The overlay's coordinates run from 0 to these across the window.
constexpr float overlayWidth = 160.0F;
constexpr float overlayHeight = 90.0F;

osg::ref_ptr<osg::Geometry> band(float height, const osg::Vec4f& color) {
    osg::ref_ptr quad = osg::createTexturedQuadGeometry({}, {overlayWidth, 0, 0}, {0, height, 0});
    quad->setColorArray(new osg::Vec4Array(1, &color), osg::Array::BIND_OVERALL);
    return quad;
}

} // namespace

ReplayBar::ReplayBar(double length) : _length(length) {
    _overlay->setReferenceFrame(osg::Transform::ABSOLUTE_RF);
    _overlay->setProjectionMatrixAsOrtho2D(0.0, overlayWidth, 0.0, overlayHeight);
    _overlay->setRenderOrder(osg::Camera::POST_RENDER);
    _overlay->setClearMask(0);
    _overlay->setAllowEventFocus(false);
    _overlay->getOrCreateStateSet()->setMode(GL_LIGHTING, osg::StateAttribute::OFF);
    _overlay->getStateSet()->setMode(GL_DEPTH_TEST, osg::StateAttribute::OFF);
    _overlay->getStateSet()->setMode(GL_BLEND, osg::StateAttribute::ON);
    _overlay->addChild(band(5.0F, {0.0F, 0.0F, 0.0F, 0.5F}));
    _overlay->addChild(_played);
    _played->addChild(band(1.0F, {1.0F, 0.6F, 0.15F, 1.0F}));
    _label->setFont("DejaVuSans.ttf");
    _label->setCharacterSize(1.9F);
    _label->setPosition({1.5F, 2.3F, 0.0F});
    _label->setDataVariance(osg::Object::DYNAMIC);
    _overlay->addChild(_label);
}

double ReplayBar::advance(double seconds) {
    if (!_isPaused && !_isDragged)
        _time = std::fmod(_time + _direction * std::fmod(seconds, _length) + _length, _length);
    _played->setMatrix(osg::Matrixd::scale(std::max(_time / _length, 1e-4), 1.0, 1.0));
    return _time;
}

void ReplayBar::setRemark(const std::string& remark) {
    _label->setText(std::to_string(static_cast<int>(_time)) + " s    " + remark +
                    "    Drag this bar or press the arrows. B plays backwards, P pauses and S shows statistics.");
}

bool ReplayBar::handle(const osgGA::GUIEventAdapter& event, osgGA::GUIActionAdapter& /*actions*/) {
    using Event = osgGA::GUIEventAdapter;
    if (event.getEventType() == Event::KEYDOWN) {
        if (event.getKey() == 'p') _isPaused = !_isPaused;
        if (event.getKey() == 'b') _direction = -_direction;
        if (event.getKey() == Event::KEY_Left) _time = std::max(_time - 0.5, 0.0);
        if (event.getKey() == Event::KEY_Right) _time = std::min(_time + 0.5, _length);
        return false;
    }
    if (event.getEventType() == Event::PUSH) _isDragged = event.getYnormalized() < -0.88F;
    if (!_isDragged || event.getEventType() == Event::FRAME) return false;
    _time = std::clamp(0.5 + 0.5 * event.getXnormalized(), 0.0, 1.0) * _length;
    _isDragged = event.getEventType() != Event::RELEASE;
    return true;
}

} // namespace range
