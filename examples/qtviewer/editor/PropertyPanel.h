#pragma once

#include "editor/Document.h"

#include <QScrollArea>
#include <QVBoxLayout>

namespace editor {

/// The fields of the selected effect, emitter or module, made from its descriptions. Each has its property's name
/// as its object name.
class PropertyPanel : public QScrollArea {
public:
    explicit PropertyPanel(Document& document);

private:
    void rebuild();
    void addHeading();
    void addProperty(const PropertyInfo& info);
    void makeParameter(const PropertyInfo& info, std::size_t component, double value);

    Document& _document;
    QVBoxLayout* _layout;
};

} // namespace editor
