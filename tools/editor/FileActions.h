#pragma once

#include "editor/document/Document.h"

#include <QMenu>

namespace editor {

/// The commands of the File menu, and their dialogs.
class FileActions {
public:
    /// Files within `dataFolder` belong to the installation, so Save asks for another place.
    FileActions(Document& document, QWidget& window, QString dataFolder);

    void fill(QMenu& menu);

    /// Opens a file, after asking what to do with any unsaved changes. Returns whether it was opened.
    bool open(const QString& path, const QString& system = {});

    /// Returns true if there are no unsaved changes, or if the user saves or discards them.
    bool mayDiscard();

private:
    bool save();
    bool saveAs();
    QString askWhereToSave(const QString& title, const QString& name);
    QString usualFolder() const;
    QString baseName() const;
    bool isInstalled() const;
    void remember();
    void listSystems(QMenu& menu);

    Document& _document;
    QWidget& _window;
    QString _dataFolder;
};

} // namespace editor
