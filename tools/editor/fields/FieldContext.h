#pragma once

#include "editor/document/Edits.h"

#include <osgParticleLesson/internal/Editing.h>

#include <QStringList>

namespace editor {

/// What a field needs from the document.
struct FieldContext {
    const PropertyInfo& info;
    QString directory{};              ///< The folder that file names are relative to.
    std::vector<std::string> names{}; ///< The names that a trigger's target may hold.

    /// Makes one of the property's numbers a new named parameter, which starts at `value`.
    std::function<void(std::size_t component, double value)> makeParameter{};

    /// What a formula may say, and what a typed one means.
    std::function<QStringList()> words{};
    std::function<internal::TypedValue(const std::string&)> read{};
};

} // namespace editor
