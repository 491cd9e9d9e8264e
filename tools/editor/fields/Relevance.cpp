#include "editor/fields/Relevance.h"

namespace editor {

ShownProperties findShownProperties(const Configurable& part) {
    using Prominence = PropertyInfo::Prominence;
    ShownProperties shown;
    for (const Prominence prominence : {Prominence::Leading, Prominence::Usual, Prominence::Rare})
        for (const PropertyInfo& info : part.getProperties())
            if (info.prominence == prominence && info.name != "enabled" &&
                (part.getValues().count(info.name) > 0 || !info.isRelevant || info.isRelevant(part)))
                (prominence == Prominence::Rare ? shown.rare : shown.usual).push_back(&info);
    return shown;
}

} // namespace editor
