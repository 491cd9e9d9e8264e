#pragma once

#include "editor/fields/FieldContext.h"

#include <QWidget>

namespace editor {

/// Returns a widget that edits a property. The property's description decides which kind of widget it is.
QWidget* createField(const Value& value, const FieldContext& context, const std::function<void(const Value&)>& changed);

} // namespace editor
