#pragma once

#include "editor/document/Document.h"

#include <QLockFile>
#include <QWidget>

namespace editor {

/// Keeps a snapshot of unsaved work in the user's data folder, for the next start after a crash or a kill. Each editor
/// has a folder of its own there, and holds its lock for as long as it runs.
class Recovery {
public:
    explicit Recovery(Document& document);

    /// Deletes the snapshot, because the work has been saved or discarded.
    void forget();

    /// Asks about each snapshot that an editor left behind, newest first, until one is opened. Returns whether one was.
    bool offer(QWidget& window);

private:
    void follow(Document::Change change);
    bool takeSnapshot();

    Document& _document;
    QString _folder;
    QLockFile _lock;
    QTimer _delay{QCoreApplication::instance()};
};

} // namespace editor
