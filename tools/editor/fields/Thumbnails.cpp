#include "editor/fields/Thumbnails.h"

#include "editor/Text.h"

#include <osgParticleLesson/internal/Pictures.h>

#include <QPainter>
#include <QPixmapCache>

namespace editor {
namespace {

/// Returns the image on a dark background, scaled to fit a square of `side` pixels.
QPixmap onDarkGround(const osg::Image* image, int side) {
    if (!image) return {};
    const QImage scaled = QImage(image->data(), image->s(), image->t(), QImage::Format_RGBA8888)
                              .mirrored()
                              .scaled(side, side, Qt::KeepAspectRatio, Qt::SmoothTransformation);
    QPixmap pixmap(scaled.size());
    pixmap.fill(QColor(34, 37, 42));
    QPainter(&pixmap).drawImage(0, 0, scaled);
    return pixmap;
}

} // namespace

QPixmap spriteThumbnail(const std::string& name) {
    QPixmap pixmap;
    if (!QPixmapCache::find(qt(name), &pixmap))
        QPixmapCache::insert(qt(name), pixmap = onDarkGround(internal::pictureOfSprite(name), 40));
    return pixmap;
}

QPixmap texturePreview(const EmitterConfig& emitter) {
    QPixmap pixmap = onDarkGround(internal::pictureOfFile(emitter, "texture"), 192);
    for (const osg::ref_ptr<Module>& module : emitter.getModules()) {
        if (pixmap.isNull() || module->getType() != "Flipbook" || !module->get("enabled").toFlag()) continue;
        QPainter painter(&pixmap);
        painter.setPen(Qt::cyan);
        const auto columns = static_cast<int>(module->get("columns").toNumber());
        const auto rows = static_cast<int>(module->get("rows").toNumber());
        for (int line = 1; line < columns; ++line)
            painter.drawLine(line * pixmap.width() / columns, 0, line * pixmap.width() / columns, pixmap.height());
        for (int line = 1; line < rows; ++line)
            painter.drawLine(0, line * pixmap.height() / rows, pixmap.width(), line * pixmap.height() / rows);
    }
    return pixmap;
}

} // namespace editor
