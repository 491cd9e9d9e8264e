#pragma once

#include "editor/document/Document.h"

/// The clipboard holds emitters and modules as the text of an emitter config, so they can be pasted into another window
/// or a text editor.
namespace editor {

void copySelection(const Document& document);
void paste(Document& document);

/// Adds the emitters of any effect or emitter config to the selected effect.
void importEmitters(Document& document, const QString& path);

} // namespace editor
