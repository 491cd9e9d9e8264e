#pragma once

#include "editor/document/Edits.h"

namespace editor {

/// The properties that a panel shows. One that does not apply to the part is in neither list, unless it has been set.
struct ShownProperties {
    bool operator==(const ShownProperties& other) const { return usual == other.usual && rare == other.rare; }

    std::vector<const PropertyInfo*> usual;
    std::vector<const PropertyInfo*> rare;
};

ShownProperties findShownProperties(const Configurable& part);

} // namespace editor
