#pragma once

#include <osgParticleLesson/internal/ReplaceFile.h>

#include <QBuffer>
#include <QImage>

namespace editor {

/// Returns false, and keeps any old file, if the picture cannot be written.
inline bool savePng(const QImage& picture, const QString& path) {
    QBuffer bytes;
    return picture.save(&bytes, "PNG") &&
           osgParticleLesson::internal::replaceFile(path.toStdString(), bytes.data().toStdString()).empty();
}

} // namespace editor
