#pragma once

#include "editor/document/Document.h"
#include "editor/stage/Outline.h"

#include <QWidget>

namespace editor {

/// What is drawn over the picture: the selected module's outline and handles, the axes, and a scale.
class Guides : public QWidget {
public:
    Guides(Document& document, QWidget& stage);

    /// Call after each frame. `sceneToView` starts from the coordinates that the document's scene stands in.
    void follow(const osg::Matrixd& sceneToView, const osg::Matrixd& projection, double distance);

    /// These tell whether a handle has taken the mouse.
    bool press(const QPoint& pixel);
    bool drag(const QPoint& pixel);
    bool release();

    /// Where the first handle of that property is.
    std::optional<QPoint> findHandle(const std::string& property) const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    /// X and Y are in pixels, and Z is the depth. Nothing for a point behind the eye.
    std::optional<osg::Vec3d> project(const osg::Vec3d& point) const;
    void paintAxes(QPainter& painter) const;
    void paintScale(QPainter& painter) const;

    Document& _document;
    Outline _outline;
    osg::Matrixd _nodeToView;
    osg::Matrixd _projection;
    double _distance = 1.0; ///< To what the camera looks at.
    std::optional<Outline::Handle> _held;
};

} // namespace editor
