#include "editor/fields/CurveView.h"

#include "editor/Text.h"
#include "editor/fields/Controls.h"

#include <osgParticleLesson/Value.h>

#include <QMouseEvent>
#include <QPainter>

#include <algorithm>

namespace editor {
namespace {

constexpr int grabRadius = 9;

/// Rounds a number to about a hundredth of `span`, so that files get short numbers.
double tidy(double number, double span) {
    const double step = std::pow(10.0, std::floor(std::log10(span)) - 2.0);
    return toDigits(std::round(number / step) * step, 10);
}

} // namespace

CurveView::CurveView(Channels channels, double lowest, double highest)
    : _channels(std::move(channels)), _lowest(lowest), _highest(highest) {
    setMinimumHeight(isGradient() ? 120 : 160);
    setCursor(Qt::CrossCursor);
    setObjectName("curve");
    setToolTip("Drag a point, click to add one, or right-click to remove one.");
    fitRange();
}

void CurveView::fitRange() {
    double low = 0.0;
    double high = 0.0;
    for (const osg::Vec2d& point : points()) {
        low = std::min(low, point.y() * 1.5);
        high = std::max(high, point.y() * 1.5);
    }
    if (isGradient()) high = std::max(high / 1.5, 1.0);
    if (low == high) high = 1.0;
    const bool overLife = _channels[0].axis == osgParticleLesson::Scalar::Axis::Life;
    const double right = overLife ? std::max(points().back().x(), 1.0) : std::max(points().back().x() * 1.25, 1.0);
    _shown = QRectF(QPointF(std::min(points().front().x(), 0.0), low), QPointF(right, std::min(high, _highest)));
    update();
}

QPoint CurveView::pixelAt(const osg::Vec2d& at) const {
    return {plot().left() + qRound((at.x() - _shown.left()) / _shown.width() * plot().width()),
            plot().bottom() - qRound(std::min((at.y() - _shown.top()) / _shown.height(), 1.0) * plot().height())};
}

QPointF CurveView::valueAt(const QPoint& pixel) const {
    const double x = _shown.left() + _shown.width() * (pixel.x() - plot().left()) / plot().width();
    const double y = _shown.top() + _shown.height() * (plot().bottom() - pixel.y()) / plot().height();
    return {tidy(std::clamp(x, _shown.left(), _shown.right()), _shown.width()),
            std::clamp(tidy(y, _shown.height()), _lowest, isGradient() ? _shown.bottom() : _highest)};
}

osg::Vec4d CurveView::channelsAt(std::size_t point) const {
    return {_channels[0].points[point].y(), _channels[1].points[point].y(), _channels[2].points[point].y(), 1.0};
}

QColor CurveView::colorOf(std::size_t point) const { return toQColor(channelsAt(point)); }

QPolygon CurveView::outline() const {
    constexpr int pixelsPerLine = 4;
    osgParticleLesson::Scalar probe = _channels.back();
    probe.axis = osgParticleLesson::Scalar::Axis::Formula;
    QPolygon line;
    line << QPoint(plot().left(), pixelOf(0).y()) << pixelOf(0);
    for (std::size_t point = 1; point < points().size(); ++point) {
        for (int x = pixelOf(point - 1).x(); probe.isSmooth && x < pixelOf(point).x(); x += pixelsPerLine) {
            probe.arguments = {_shown.left() + _shown.width() * (x - plot().left()) / plot().width()};
            line << pixelAt({probe.arguments[0].low, osgParticleLesson::Value(probe).toNumber()});
        }
        line << pixelOf(point);
    }
    return line << QPoint(plot().right(), line.last().y());
}

void CurveView::setSmooth(bool isSmooth) {
    for (osgParticleLesson::Scalar& channel : _channels) channel.isSmooth = isSmooth;
    update();
}

void CurveView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillRect(plot(), QColor(34, 37, 42));
    const QPolygon line = outline();
    QLinearGradient colors(plot().topLeft(), plot().topRight());
    for (std::size_t point = 0; isGradient() && point < points().size(); ++point)
        colors.setColorAt((points()[point].x() - _shown.left()) / _shown.width(), colorOf(point));
    if (isGradient()) painter.fillRect(plot().adjusted(0, plot().height() - 10, 0, 0), colors);
    painter.setPen(Qt::NoPen);
    painter.setBrush(isGradient() ? QBrush(colors) : QBrush(QColor(70, 130, 200, 110)));
    painter.drawPolygon(QPolygon(line) << plot().bottomRight() << plot().bottomLeft());

    painter.setPen(QColor(170, 175, 185));
    const QRect labels = plot().adjusted(4, 2, -4, -2);
    if (!isGradient()) painter.drawText(labels, Qt::AlignTop | Qt::AlignLeft, QString::number(_shown.bottom(), 'g', 3));
    if (!isGradient())
        painter.drawText(labels, Qt::AlignBottom | Qt::AlignRight, QString::number(_shown.right(), 'g', 3));
    painter.setPen(QPen(QColor(200, 220, 245), 1.5));
    painter.drawPolyline(line);
    for (std::size_t point = 0; point < points().size(); ++point) {
        painter.setPen(QPen(point == _selected ? QColor(255, 150, 30) : QColor(90, 95, 105), 2.0));
        painter.setBrush(isGradient() ? colorOf(point) : QColor(Qt::white));
        painter.drawEllipse(pixelOf(point), 5, 5);
        if (!isGradient() || gainOf(channelsAt(point)) <= 1.0) continue;
        painter.setPen(Qt::white);
        const QRect above(std::clamp(pixelOf(point).x() - 16, 0, width() - 32), plot().bottom() - 26, 32, 14);
        painter.fillRect(above, QColor(0, 0, 0, 140));
        painter.drawText(above, Qt::AlignCenter, "×" + QString::number(gainOf(channelsAt(point)), 'g', 3));
    }
}

void CurveView::setPosition(double position) {
    if (_selected > 0) position = std::max(position, points()[_selected - 1].x());
    if (_selected + 1 < points().size()) position = std::min(position, points()[_selected + 1].x());
    for (osgParticleLesson::Scalar& channel : _channels) channel.points[_selected].x() = position;
    _dragging ? update() : fitRange();
}

void CurveView::setValue(std::size_t channel, double value) {
    _channels[channel].points[_selected].y() = value;
    _dragging ? update() : fitRange();
}

void CurveView::insertAt(double position) {
    const auto isBefore = [&](const osg::Vec2d& point) { return point.x() <= position; };
    _selected = std::count_if(points().begin(), points().end(), isBefore);
    for (osgParticleLesson::Scalar& channel : _channels) {
        const osg::Vec2d left = channel.points[std::max<std::size_t>(_selected, 1) - 1];
        const osg::Vec2d right = channel.points[std::min(_selected, channel.points.size() - 1)];
        const double share = right.x() > left.x() ? (position - left.x()) / (right.x() - left.x()) : 0.0;
        channel.points.insert(channel.points.begin() + static_cast<int>(_selected),
                              {position, tidy(left.y() + (right.y() - left.y()) * share, 1.0)});
    }
}

/// A coordinate along which the mouse has hardly moved keeps its exact value.
void CurveView::moveTo(const QPoint& pixel) {
    constexpr int slack = 3;
    setPosition(_grabbed && std::abs(pixel.x() - _grabbed->first.x()) < slack ? _grabbed->second.x()
                                                                              : valueAt(pixel).x());
    setValue(_channels.size() - 1,
             _grabbed && std::abs(pixel.y() - _grabbed->first.y()) < slack ? _grabbed->second.y() : valueAt(pixel).y());
    changed(true);
}

void CurveView::mousePressEvent(QMouseEvent* event) {
    std::optional<std::size_t> hit;
    for (std::size_t point = 0; point < points().size(); ++point)
        if (QLineF(pixelOf(point), event->pos()).length() <= grabRadius) hit = point;
    _dragging = event->button() == Qt::LeftButton && (hit || points().size() < osgParticleLesson::Scalar::mostPoints);
    if (_dragging && hit) {
        _selected = *hit;
        _grabbed = {event->pos(), points()[_selected]};
        changed(false);
    } else if (_dragging) {
        insertAt(valueAt(event->pos()).x());
        moveTo(event->pos());
    } else if (hit && event->button() == Qt::RightButton && points().size() > 1) {
        for (osgParticleLesson::Scalar& channel : _channels)
            channel.points.erase(channel.points.begin() + static_cast<int>(*hit));
        _selected = 0;
        changed(true);
    }
    update();
}

void CurveView::mouseMoveEvent(QMouseEvent* event) {
    if (_dragging) moveTo(event->pos());
}

void CurveView::mouseReleaseEvent(QMouseEvent* /*event*/) {
    _dragging = false;
    _grabbed.reset();
    fitRange();
}

} // namespace editor
