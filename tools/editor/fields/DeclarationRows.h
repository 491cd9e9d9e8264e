#pragma once

#include "editor/document/Document.h"

#include <QWidget>

/// Rows that add, change and remove the selected effect's parameters, and its key bindings.
namespace editor {

QWidget* parameterRows(Document& document);
QWidget* keyRows(Document& document);

} // namespace editor
