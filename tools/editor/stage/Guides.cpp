#include "editor/stage/Guides.h"

#include <QPainter>

#include <array>
#include <utility>

namespace editor {
namespace {

QPointF pixelOf(const osg::Vec3d& projected) { return {projected.x(), projected.y()}; }

/// Draws a line with a dark edge, so that it shows on any background.
void drawOutlined(QPainter& painter, const QPolygonF& line, const QColor& color) {
    for (const QPen& pen : {QPen(QColor(0, 0, 0, 110), 3.5), QPen(color, 1.5)}) {
        painter.setPen(pen);
        painter.drawPolyline(line);
    }
}

} // namespace

Guides::Guides(Document& document, QWidget& stage) : QWidget(&stage), _document(document) {
    setAttribute(Qt::WA_TransparentForMouseEvents);
    setObjectName("guides");
}

void Guides::follow(const osg::Matrixd& sceneToView, const osg::Matrixd& projection, double distance) {
    const osg::ref_ptr<ParticleNode> node = _document.selectedNodes()[0];
    _nodeToView = toScene(*node, *_document.scene()) * sceneToView;
    _projection = projection;
    _distance = distance;
    const auto* const module = dynamic_cast<const Module*>(&_document.selectedPart());
    const auto parameter = [node](const std::string& name) { return node->getParameter(name); };
    if (module) {
        const std::vector<Scalar>& origin =
            _document.selectedEffect().getEmitters()[_document.selection().emitter]->get("origin").numbers;
        const auto along = [&](std::size_t axis) { return internal::typicalValueOf(origin[axis], parameter); };
        _nodeToView.preMultTranslate(osg::Vec3d(along(0), along(1), along(2)));
    }
    _outline =
        module ? internal::outlineOf(*module, parameter, 0.18 * distance / _nodeToView.getScale().x()) : Outline();
    setGeometry(parentWidget()->rect());
    update();
}

std::optional<osg::Vec3d> Guides::project(const osg::Vec3d& point) const {
    const osg::Vec3d inView = point * _nodeToView;
    if (inView.z() > -1e-3 * _distance) return std::nullopt;
    const osg::Vec3d clip = inView * _projection;
    return osg::Vec3d(0.5 * (clip.x() + 1.0) * width(), 0.5 * (1.0 - clip.y()) * height(), -inView.z());
}

std::optional<QPoint> Guides::findHandle(const std::string& property) const {
    for (const Outline::Handle& handle : _outline.handles)
        if (const auto place = project(handle.position); place && handle.property == property)
            return pixelOf(*place).toPoint();
    return std::nullopt;
}

bool Guides::press(const QPoint& pixel) {
    double nearest = 10.0;
    for (const Outline::Handle& handle : _outline.handles) {
        const auto place = project(handle.position);
        if (!isVisible() || !place || QLineF(pixelOf(*place), pixel).length() > nearest) continue;
        nearest = QLineF(pixelOf(*place), pixel).length();
        _held = handle;
    }
    return _held.has_value();
}

/// A handle moves in the plane that faces the camera.
bool Guides::drag(const QPoint& pixel) {
    if (!_held) return false;
    const double depth = -(_held->position * _nodeToView).z();
    const osg::Vec3d inView((2.0 * pixel.x() / width() - 1.0) / _projection(0, 0),
                            (1.0 - 2.0 * pixel.y() / height()) / _projection(1, 1), -1.0);
    if (_document.selectedPart().findProperty(_held->property))
        _document.setValue(_held->property, _held->valueAt(inView * depth * osg::Matrixd::inverse(_nodeToView)),
                           Document::Change::Handle);
    return true;
}

bool Guides::release() { return std::exchange(_held, std::nullopt).has_value(); }

void Guides::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const std::vector<osg::Vec3d>& line : _outline.lines) {
        QPolygonF shown;
        for (const osg::Vec3d& point : line) {
            if (const auto place = project(point)) shown << pixelOf(*place);
            else drawOutlined(painter, std::exchange(shown, {}), Qt::cyan);
        }
        drawOutlined(painter, shown, Qt::cyan);
    }
    painter.setPen(Qt::black);
    painter.setBrush(QColor(255, 190, 60));
    for (const Outline::Handle& handle : _outline.handles)
        if (const auto place = project(handle.position)) painter.drawEllipse(pixelOf(*place), 5.0, 5.0);
    paintAxes(painter);
    paintScale(painter);
}

/// Draws the axes of the selected node.
void Guides::paintAxes(QPainter& painter) const {
    const QPointF origin(44.0, height() - 44.0);
    const std::array<QColor, 3> colors{QColor(255, 110, 100), QColor(120, 230, 110), QColor(130, 175, 255)};
    for (int axis = 0; axis < 3; ++axis) {
        osg::Vec3d way(_nodeToView(axis, 0), _nodeToView(axis, 1), _nodeToView(axis, 2));
        way.normalize();
        const QPointF along(way.x(), -way.y());
        drawOutlined(painter, QPolygonF() << origin << origin + along * 26.0, colors.at(axis));
        painter.drawText(QRectF(origin + along * 35.0 - QPointF(8, 8), QSizeF(16, 16)), Qt::AlignCenter,
                         QString("XYZ").mid(axis, 1));
    }
}

/// Draws a scale bar, which is true at the distance of the camera's target.
void Guides::paintScale(QPainter& painter) const {
    const double pixelsPerMetre = 0.5 * height() * _projection(1, 1) / _distance;
    const double longest = 150.0 / pixelsPerMetre;
    const double decade = std::pow(10.0, std::floor(std::log10(longest)));
    const double metres = decade * (longest >= 5.0 * decade ? 5.0 : longest >= 2.0 * decade ? 2.0 : 1.0);
    const QPointF right(width() - 14.0, height() - 12.0);
    const QPointF left = right - QPointF(metres * pixelsPerMetre, 0.0);
    drawOutlined(painter, QPolygonF() << left - QPointF(0, 5) << left << right << right - QPointF(0, 5), Qt::white);
    painter.drawText(QRectF(left - QPointF(0, 22), right - QPointF(0, 4)), Qt::AlignCenter,
                     QString("%1 m").arg(metres));
}

} // namespace editor
