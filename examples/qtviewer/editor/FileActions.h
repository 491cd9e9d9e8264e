#pragma once

#include "editor/document/Document.h"

#include <QMenu>

namespace editor {

/// The File menu, and the questions that go with it.
class FileActions {
public:
    /// Files within `dataFolder` belong to the installation, so Save asks for another place.
    FileActions(Document& document, QWidget& window, QString dataFolder);

    void fill(QMenu& menu);

    /// Asks first if there are unsaved changes.
    bool open(const QString& path, const QString& system = {});

    /// True if there are no unsaved changes, or the user has saved them or let them go.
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
