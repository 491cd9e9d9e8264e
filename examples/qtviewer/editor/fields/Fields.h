#pragma once

#include "editor/fields/ScalarField.h"

namespace editor {

/// A widget that edits any property, chosen by its description alone.
QWidget* createField(const Value& value, const FieldContext& context, const std::function<void(const Value&)>& changed);

} // namespace editor
