#pragma once

#include "editor/document/Edits.h"

#include <QWidget>

#include <functional>

namespace editor {

/// Returns an editor for a curve or a gradient, with boxes for its axis and for the selected point.
QWidget* curveField(const std::vector<Scalar>& channels, const PropertyInfo& info,
                    const std::function<void(const std::vector<Scalar>&)>& changed);

/// The axis that a new curve gets, or nothing if the property takes no curve.
std::optional<Scalar::Axis> usualAxis(const PropertyInfo& info);

} // namespace editor
