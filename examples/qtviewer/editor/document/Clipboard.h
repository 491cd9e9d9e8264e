#pragma once

#include "editor/document/Document.h"

/// Emitters and modules travel as the text of an emitter config, so they can go to another window or to a text editor.
namespace editor {

void copySelection(const Document& document);
void paste(Document& document);

/// Adds the emitters of any effect or emitter config to the selected effect.
void importEmitters(Document& document, const QString& path);

} // namespace editor
