#pragma once

#include "editor/document/Document.h"
#include "editor/fields/Relevance.h"

#include <QLabel>
#include <QVBoxLayout>

namespace editor {

/// The fields of the selected part, above a box of help text. Each field's object name is its property's name.
class PropertyPanel : public QWidget {
public:
    explicit PropertyPanel(Document& document);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void rebuild();
    void addHeading();
    void addProperty(const PropertyInfo& info);
    void showTexture();
    void makeParameter(const PropertyInfo& info, std::size_t component, double value);

    Document& _document;
    QVBoxLayout* _layout = new QVBoxLayout;
    QLabel* _help;
    QLabel* _texture = nullptr;
    ShownProperties _shown;
    std::string _reaction;
    bool _showsRare = false;
};

} // namespace editor
