#pragma once

#include "editor/document/Document.h"

#include <osgParticleLesson/internal/Editing.h>

#include <QWidget>

namespace editor {

using internal::Outline;

/// What is drawn over the picture: the selected module's outline and handles, the axes, and a scale.
class Guides : public QWidget {
public:
    Guides(Document& document, QWidget& stage);

    /// Updates the guides; call it after each frame. `sceneToView` starts from the coordinates above the document's
    /// scene, and `distance` is in metres from the eye to the camera's target.
    void follow(const osg::Matrixd& sceneToView, const osg::Matrixd& projection, double distance);

    /// These return true if a handle has taken the mouse event.
    bool press(const QPoint& pixel);
    bool drag(const QPoint& pixel);
    bool release();

    /// Returns the pixel of the property's first handle, if it has one in front of the eye.
    std::optional<QPoint> findHandle(const std::string& property) const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    /// Returns X and Y in pixels and Z as the depth, or nothing for a point behind the eye.
    std::optional<osg::Vec3d> project(const osg::Vec3d& point) const;
    void paintAxes(QPainter& painter) const;
    void paintScale(QPainter& painter) const;

    Document& _document;
    Outline _outline;
    osg::Matrixd _nodeToView;
    osg::Matrixd _projection;
    double _distance = 1.0; ///< The distance from the eye to the camera's target, in metres.
    std::optional<Outline::Handle> _held;
};

} // namespace editor
