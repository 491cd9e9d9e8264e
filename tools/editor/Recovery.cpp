#include "editor/Recovery.h"

#include <QDateTime>
#include <QDir>
#include <QLocale>
#include <QMessageBox>
#include <QPushButton>
#include <QSettings>
#include <QStandardPaths>
#include <QUuid>

namespace editor {
namespace {

constexpr int snapshotDelay = 2000; ///< The milliseconds from an edit to its snapshot.
constexpr const char* snapshotName = "/work.osgb";
constexpr const char* originName = "/origin.ini";

QString recoveryRoot() { return QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/recovery"; }

} // namespace

Recovery::Recovery(Document& document)
    : _document(document), _folder(recoveryRoot() + "/" + QUuid::createUuid().toString(QUuid::Id128)),
      _lock(_folder + ".lock") {
    _delay.setSingleShot(true);
    QObject::connect(&_delay, &QTimer::timeout, [this] { takeSnapshot(); });
    QObject::connect(&document.undoStack(), &QUndoStack::cleanChanged, &_delay,
                     [this] { follow(Document::Change::Structure); });
    document.listen([this](Document::Change change) { follow(change); });
}

void Recovery::follow(Document::Change change) {
    if (change == Document::Change::Selection || change == Document::Change::Status) return;
    // Further edits do not put it off, so a long drag is kept too.
    if (!_delay.isActive()) _delay.start(snapshotDelay);
    if (_document.undoStack().isClean()) forget();
}

void Recovery::forget() {
    _delay.stop();
    if (!_lock.isLocked()) return;
    QDir(_folder).removeRecursively();
    _lock.unlock();
}

bool Recovery::takeSnapshot() {
    if (_document.undoStack().isClean()) return true;
    Diagnostics found{{Diagnostic::Severity::Error, "cannot write there", _folder.toStdString(), 0}};
    if (QDir().mkpath(recoveryRoot()) && (_lock.isLocked() || _lock.tryLock()) && QDir().mkpath(_folder)) {
        QSettings origin(_folder + originName, QSettings::IniFormat);
        origin.setValue("path", _document.path());
        origin.setValue("fitsFile", _document.fitsItsFile());
        origin.sync();
        found = _document.saveSnapshot(_folder + snapshotName);
    }
    if (!hasErrors(found)) return true;
    _document.report(
        {{Diagnostic::Severity::Warning, "your unsaved work would not survive a crash: " + toString(found), {}, 0}});
    return false;
}

bool Recovery::offer(QWidget& window) {
    for (const QFileInfo& left : QDir(recoveryRoot()).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Time)) {
        const QString folder = left.absoluteFilePath();
        QLockFile lock(folder + ".lock");
        lock.setStaleLockTime(0); // Only the end of its process frees a lock.
        if (!QFileInfo::exists(folder + snapshotName) || !lock.tryLock()) continue;
        const QSettings origin(folder + originName, QSettings::IniFormat);
        const QString path = origin.value("path").toString();

        QMessageBox question(
            QMessageBox::Question, "Unsaved work",
            QString("The editor ended with unsaved changes to %1, from %2.")
                .arg(path.isEmpty() ? "a new effect" : path,
                     QLocale().toString(QFileInfo(folder + snapshotName).lastModified(), QLocale::ShortFormat)),
            QMessageBox::Open | QMessageBox::Discard | QMessageBox::Ignore, &window);
        question.setTextFormat(Qt::PlainText);
        question.button(QMessageBox::Open)->setText("&Recover");
        question.button(QMessageBox::Ignore)->setText("Ask &next time");
        question.setDefaultButton(QMessageBox::Open);
        question.setEscapeButton(QMessageBox::Ignore);
        const int answer = question.exec();
        const bool isOpened = answer == QMessageBox::Open &&
                              _document.recover(folder + snapshotName, path, origin.value("fitsFile").toBool());
        // The old snapshot goes only once this editor has its own.
        if (answer == QMessageBox::Discard || (isOpened && takeSnapshot())) QDir(folder).removeRecursively();
        if (isOpened) return true;
        if (answer == QMessageBox::Open)
            QMessageBox::warning(&window, "Unsaved work", "It cannot be opened, and stays in " + folder);
    }
    return false;
}

} // namespace editor
