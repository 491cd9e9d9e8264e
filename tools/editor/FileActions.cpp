#include "editor/FileActions.h"

#include "editor/Text.h"
#include "editor/document/Clipboard.h"
#include "editor/fields/Controls.h"

#include <QApplication>
#include <QFileDialog>
#include <QMessageBox>
#include <QSettings>

#include <osgParticleLesson/Files.h>
#include <osgParticleLesson/Scene.h>

namespace editor {
namespace {

constexpr const char* recentKey = "recentFiles";
constexpr int mostRecent = 10;

/// A field applies its text when it loses the focus, which neither a shortcut nor the close button takes from it.
void applyTypedText() {
    QWidget* field = QApplication::focusWidget();
    if (!field) return;
    field->clearFocus();
    if (field->isVisible()) field->setFocus();
}

} // namespace

FileActions::FileActions(Document& document, QWidget& window, QString dataFolder)
    : _document(document), _window(window), _dataFolder(std::move(dataFolder)) {}

void FileActions::fill(QMenu& menu) {
    addCommand(
        menu, "&New",
        [this] {
            if (mayDiscard()) _document.createNew();
        },
        QKeySequence::New);
    const auto addReader = [&](const char* text, const char* name, const QKeySequence& shortcut,
                               const std::function<void(const QString&)>& read) {
        addCommand(
            menu, text,
            [=] {
                const QString path = QFileDialog::getOpenFileName(
                    &_window, QString(text).remove('&'), usualFolder(),
                    "All files (*);;Effects and scenes (*.osgt *.osgb *.osgx *.osg *.particle *.pu)");
                if (!path.isEmpty()) read(path);
            },
            shortcut)
            ->setObjectName(name);
    };
    addReader("&Open an effect or a model…", "open", QKeySequence::Open, [this](const QString& path) { open(path); });
    QMenu* recent = menu.addMenu("Open &recent");
    recent->setObjectName("recent");
    QObject::connect(recent, &QMenu::aboutToShow, [this, recent] {
        recent->clear();
        for (const QString& path : QSettings().value(recentKey).toStringList())
            recent->addAction(QString(path).replace("&", "&&"), [this, path] { open(path); });
    });
    QMenu* systems = menu.addMenu("Open another s&ystem of this script");
    systems->setObjectName("systems");
    QObject::connect(systems, &QMenu::aboutToShow, [this, systems] { listSystems(*systems); });
    addReader("Add a &model…", "add model", {}, [this](const QString& path) { _document.addModel(path); });
    addReader("&Import emitters…", "import", {}, [this](const QString& path) { importEmitters(_document, path); });
    menu.addSeparator();
    addCommand(
        menu, "&Save", [this] { save(); }, QKeySequence::Save);
    addCommand(
        menu, "Save &as…", [this] { saveAs(); }, QKeySequence("Ctrl+Shift+S"));
    addCommand(menu, "Save a &packed copy…", [this] {
        if (const QString path = askWhereToSave("Save with textures packed in", baseName() + "-packed");
            !path.isEmpty())
            _document.savePacked(path);
    })->setObjectName("save packed");
    QAction* emitter = menu.addAction("Save the &emitter as…", [this] {
        if (const QString path = askWhereToSave("Save the emitter as", "emitter"); !path.isEmpty())
            _document.saveEmitterAs(path);
    });
    emitter->setObjectName("save emitter");
    _document.listen([this, emitter](Document::Change) {
        emitter->setEnabled(_document.selection().emitter >= 0 || _document.selectedEffect().getEmitters().size() == 1);
    });
}

QString FileActions::baseName() const {
    return _document.path().isEmpty() ? "effect" : QFileInfo(_document.path()).completeBaseName();
}

bool FileActions::isInstalled() const { return _document.path().startsWith(QDir(_dataFolder).absolutePath() + "/"); }

QString FileActions::usualFolder() const {
    return _document.path().isEmpty() || isInstalled() ? QDir::currentPath() : QFileInfo(_document.path()).path();
}

void FileActions::remember() {
    QStringList paths = QSettings().value(recentKey).toStringList();
    paths.removeAll(_document.path());
    paths.prepend(_document.path());
    if (!isInstalled()) QSettings().setValue(recentKey, QStringList(paths.mid(0, mostRecent)));
}

void FileActions::listSystems(QMenu& menu) {
    using namespace osgParticleLesson;
    menu.clear();
    const osg::ref_ptr options = new osgDB::Options("allSystems");
    const bool isScript =
        !_document.path().isEmpty() && !QFileInfo(_document.path()).suffix().startsWith("osg", Qt::CaseInsensitive);
    if (const osg::ref_ptr<osg::Node> all =
            isScript ? makeNode(loadFile(_document.path().toStdString(), options).object) : nullptr)
        for (const osg::ref_ptr<ParticleNode>& node : findParticleNodes(*all)) {
            const QString name = QString::fromStdString(node->getName());
            menu.addAction(QString(name).replace("&", "&&"), [this, name] { open(QString(_document.path()), name); });
        }
    if (menu.isEmpty()) menu.addAction("This file is no script")->setEnabled(false);
}

bool FileActions::open(const QString& path, const QString& system) {
    if (!mayDiscard() || !_document.open(path, system)) return false;
    remember();
    return true;
}

bool FileActions::mayDiscard() {
    applyTypedText();
    if (_document.undoStack().isClean()) return true;
    const int answer =
        QMessageBox::warning(&_window, "Unsaved changes", "Save your changes first?",
                             QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Save);
    return answer == QMessageBox::Save ? save() : answer == QMessageBox::Discard;
}

bool FileActions::save() {
    applyTypedText();
    return _document.fitsItsFile() && !isInstalled() ? _document.saveAs(_document.path()) : saveAs();
}

bool FileActions::saveAs() {
    const QString path = askWhereToSave("Save as", baseName());
    if (path.isEmpty() || !_document.saveAs(path)) return false;
    remember();
    return true;
}

QString FileActions::askWhereToSave(const QString& title, const QString& name) {
    applyTypedText();
    QFileDialog dialog(&_window, title, usualFolder(), "Text (*.osgt);;Binary (*.osgb);;XML (*.osgx)");
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("osgt");
    dialog.selectFile(name + ".osgt");
    QObject::connect(&dialog, &QFileDialog::filterSelected,
                     [&](const QString& filter) { dialog.setDefaultSuffix(filter.right(5).left(4)); });
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

} // namespace editor
