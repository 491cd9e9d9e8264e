#pragma once

#include "editor/document/Document.h"

#include <QLineEdit>
#include <QMenu>

namespace editor {

/// Returns a coloured mark for the module's stage. Triggers have a colour of their own.
QIcon moduleIcon(const ModuleInfo& type);

/// Adds an emitter or a module. Typing in it lists the modules whose name or help has the words.
class AddMenu : public QMenu {
public:
    AddMenu(Document& document, QWidget* parent);

private:
    void search(const QString& words);

    QLineEdit* _search = new QLineEdit;
    QList<QAction*> _groups;
    QList<QAction*> _modules;
    QList<QAction*> _found;
};

} // namespace editor
