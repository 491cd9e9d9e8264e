#pragma once

#include "editor/document/Document.h"

#include <QToolBar>
#include <QTreeWidget>

namespace editor {

/// The document's effects, emitters and modules, with the buttons that add, copy, move and remove them.
class PartsTree : public QWidget {
public:
    /// `open` opens a file in place of the document.
    PartsTree(Document& document, const std::function<void(const QString&)>& open);

private:
    void addAddButton();
    void rebuild(bool keepsBranches);
    void refresh();
    void toggle(QTreeWidgetItem* item);
    Selection selectionOf(const QTreeWidgetItem* item) const;

    Document& _document;
    QToolBar* _buttons;
    QTreeWidget* _tree;
    QAction* _duplicate = nullptr;
    QAction* _up = nullptr;
    QAction* _down = nullptr;
    QAction* _openLink = nullptr;
    QAction* _remove = nullptr;
};

} // namespace editor
