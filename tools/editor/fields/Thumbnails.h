#pragma once

#include "editor/document/Edits.h"

#include <QPixmap>

namespace editor {

QPixmap spriteThumbnail(const std::string& name);

/// The emitter's texture, with the grid of its Flipbook. It is null if the texture cannot be shown.
QPixmap texturePreview(const EmitterConfig& emitter);

} // namespace editor
