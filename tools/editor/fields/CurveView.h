#pragma once

#include <osgParticleLesson/Configurable.h>

#include <QWidget>

#include <functional>

namespace editor {

/// Edits a curve, or the four curves of a gradient, whose height is then its alpha. Drag a point to move it, click
/// elsewhere to add one, and click one with the right button to remove it.
class CurveView : public QWidget {
public:
    using Channels = std::vector<osgParticleLesson::Scalar>;

    /// The channels must have their points at the same positions. Values are clamped between `lowest` and `highest`.
    CurveView(Channels channels, double lowest, double highest);

    const Channels& channels() const { return _channels; }
    std::size_t selected() const { return _selected; }

    /// These change the selected point.
    void setPosition(double position);
    void setValue(std::size_t channel, double value);

    void setSmooth(bool isSmooth);

    QPoint pixelOf(std::size_t point) const { return pixelAt(points()[point]); }
    QSize sizeHint() const override { return {200, 100}; }

    /// This is called after the user's input. `edited` is false if only the selection changed.
    std::function<void(bool edited)> changed;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    const std::vector<osg::Vec2d>& points() const { return _channels.back().points; }
    bool isGradient() const { return _channels.size() == 4; }
    QPoint pixelAt(const osg::Vec2d& at) const;
    QPolygon outline() const;
    osg::Vec4d channelsAt(std::size_t point) const;
    QColor colorOf(std::size_t point) const;
    QRect plot() const { return rect().adjusted(7, 7, -7, -7); }
    QPointF valueAt(const QPoint& pixel) const;
    void fitRange();
    void insertAt(double position);
    void moveTo(const QPoint& pixel);

    Channels _channels;
    double _lowest;
    double _highest;
    QRectF _shown;
    std::size_t _selected = 0;
    bool _dragging = false;
    std::optional<std::pair<QPoint, osg::Vec2d>> _grabbed; ///< Where a drag began, and the point as it was then.
};

} // namespace editor
