#include "editor/MainWindow.h"

#include "editor/AnimationExport.h"
#include "editor/Gallery.h"
#include "editor/ParameterSliders.h"
#include "editor/PartsTree.h"
#include "editor/PreviewPanel.h"
#include "editor/PropertyPanel.h"
#include "editor/SavePng.h"
#include "editor/ScenePanel.h"
#include "editor/Text.h"
#include "editor/Transport.h"
#include "editor/document/Clipboard.h"

#include <QActionGroup>
#include <QApplication>
#include <QCloseEvent>
#include <QColorDialog>
#include <QDockWidget>
#include <QFileDialog>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QScrollArea>
#include <QSettings>
#include <QStatusBar>

#include <utility>

namespace editor {
namespace {

constexpr const char* closedPanelsKey = "closedPanels";

} // namespace

MainWindow::MainWindow(const QString& dataFolder, const QString& particleTool)
    : _files(_document, *this, dataFolder), _stage(new Stage(_document)), _transport(new Transport(_document, *_stage)),
      _messages(plainLabel({})), _status(new QLabel),
      _hint(new QLabel("<b>Pick an effect in the gallery</b>, or click one of its emitters to change it. To put "
                       "effects on your own model, open that from the File menu.")),
      _dataFolder(dataFolder) {
    // Banners lie over the picture, so that it keeps its size.
    _messages->setParent(_stage);
    _hint->setParent(_stage);
    _hint->setObjectName("hint");
    _hint->setWordWrap(true);
    _hint->setStyleSheet("color: white; background: rgba(0, 0, 0, 150); padding: 8px");
    _hint->hide();
    qApp->installEventFilter(this);
    _messages->setObjectName("messages");
    _messages->setWordWrap(true);
    _messages->setTextInteractionFlags(Qt::TextSelectableByMouse);
    _status->setObjectName("status");
    statusBar()->addWidget(_status, 1);
    statusBar()->addPermanentWidget(new QLabel("Drag to orbit, Shift-drag to pan, wheel to zoom"));

    setCentralWidget(new QWidget);
    auto* middle = new QVBoxLayout(centralWidget());
    middle->setContentsMargins({});
    middle->setSpacing(0);
    middle->addWidget(_stage, 1);
    middle->addWidget(_transport);
    addMenus();
    resize(1280, 800);
    addDocks(dataFolder, particleTool);
    setAcceptDrops(true);

    _stage->afterFrame = [this](double updateTime) { showFrameStatus(updateTime); };
    _stage->setFocus();
    _document.listen([this](Document::Change change) {
        if (change == Document::Change::File) _stage->setFocus();
        if (change != Document::Change::Status) _hint->hide();
        showDocumentStatus();
    });
    connect(&_document.undoStack(), &QUndoStack::cleanChanged, this, [this] { showDocumentStatus(); });
    showDocumentStatus();
}

/// The panels refer to the document, so they are deleted here, before the members are destroyed.
MainWindow::~MainWindow() {
    qApp->removeEventFilter(this);
    _stage->previewChanged = nullptr;
    _document.undoStack().disconnect();
    for (QObject* child : findChildren<QWidget*>()) child->blockSignals(true);
    delete takeCentralWidget();
    qDeleteAll(findChildren<QDockWidget*>());
}

void MainWindow::addMenus() {
    QMenu* file = menuBar()->addMenu("&File");
    _files.fill(*file);
    file->addSeparator();
    file->addAction("Save a s&creenshot…", this, [this] { saveScreenshot(); })->setObjectName("screenshot");
    addCommand(*file, "E&xport an animation…", [this] {
        exportAnimation(*_stage, _transport->span());
    })->setObjectName("export");
    addCommand(
        *file, "&Quit", [this] { close(); }, QKeySequence("Ctrl+Q"));

    QMenu* edit = menuBar()->addMenu("&Edit");
    edit->addActions({_document.undoStack().createUndoAction(this), _document.undoStack().createRedoAction(this)});
    edit->actions()[0]->setShortcut(QKeySequence::Undo);
    edit->actions()[1]->setShortcuts({QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")});
    edit->addSeparator();
    addCommand(*edit, "&Copy the emitter or module", [this] { copySelection(_document); })->setObjectName("copy");
    addCommand(*edit, "&Paste", [this] { paste(_document); })->setObjectName("paste");
    edit->addSeparator();
    edit->addAction("Keep this &view with the effect", this, [this] { keepView(); })->setObjectName("keep view");

    edit->addSeparator();
    auto* backends = new QActionGroup(this);
    for (const char* name : {"Simulate on the CPU", "Simulate on the GPU", "Choose between them automatically"}) {
        const auto backend = static_cast<ParticleNode::Backend>(backends->actions().size());
        QAction* action =
            backends->addAction(edit->addAction(name, this, [this, backend] { _document.setBackend(backend); }));
        action->setObjectName(name);
        action->setCheckable(true);
    }
    connect(edit, &QMenu::aboutToShow, this, [this, backends] {
        backends->actions()[static_cast<int>(_document.selectedNodes()[0]->getBackend())]->setChecked(true);
    });

    _viewMenu = menuBar()->addMenu("&View");
    addCommand(
        *_viewMenu, "&Home", [this] { _stage->goHome(); }, QKeySequence("Ctrl+H"));
    for (const auto& [name, show] : {std::pair("&Grid", &Stage::showGrid), std::pair("&Keys", &Stage::showKeys),
                                     std::pair("&Outlines and axes", &Stage::showGuides)}) {
        QAction* action = _viewMenu->addAction(name, _stage, show);
        action->setObjectName(name);
        action->setCheckable(true);
        action->setChecked(true);
    }
    _viewMenu->addAction("&Background colour…", this, [this] {
        _stage->setBackground(QColorDialog::getColor(toQColor(_stage->view().background), this));
    });
    _viewMenu->addSeparator();
}

void MainWindow::addDocks(const QString& dataFolder, const QString& particleTool) {
    const auto dock = [this](const char* title, QWidget* panel, Qt::DockWidgetArea area) {
        auto* holder = new QDockWidget(title);
        holder->setObjectName(title);
        holder->setWidget(panel);
        addDockWidget(area, holder);
        _viewMenu->addAction(holder->toggleViewAction());
        return holder;
    };
    _gallery = new Gallery(dataFolder, particleTool, [this](const QString& path) { open(path); });
    _sliders = new ParameterSliders(_document, [this] {
        // A parameter acts from the next step, and a paused effect takes none.
        if (_stage->isPaused()) _stage->seek(_stage->time());
    });
    auto* sliderArea = new QScrollArea;
    sliderArea->setWidget(_sliders);
    sliderArea->setWidgetResizable(true);
    sliderArea->setFrameShape(QFrame::NoFrame);
    _sliders->layout()->setAlignment(Qt::AlignTop);
    QDockWidget* gallery = dock("Gallery", _gallery, Qt::LeftDockWidgetArea);
    QDockWidget* parts =
        dock("Emitters and modules", new PartsTree(_document, [this](const QString& path) { open(path); }),
             Qt::LeftDockWidgetArea);
    QDockWidget* properties = dock("Properties", new PropertyPanel(_document), Qt::RightDockWidgetArea);
    QDockWidget* parameters = dock("Parameters", sliderArea, Qt::RightDockWidgetArea);
    QDockWidget* scene = dock("Scene", new ScenePanel(_document, *_stage, dataFolder), Qt::LeftDockWidgetArea);
    QDockWidget* preview = dock("Preview", new PreviewPanel(*_stage), Qt::LeftDockWidgetArea);
    preview->widget()->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    tabifyDockWidget(gallery, scene);
    setTabPosition(Qt::LeftDockWidgetArea, QTabWidget::North);
    gallery->raise();
    resizeDocks({gallery, properties}, {270, 380}, Qt::Horizontal);
    resizeDocks({gallery, parts, properties, parameters}, {340, 220, 450, 300}, Qt::Vertical);
    const QStringList closed = QSettings().value(closedPanelsKey).toStringList();
    for (QDockWidget* const each : findChildren<QDockWidget*>())
        if (closed.contains(each->objectName())) each->hide();
    _document.listen([this, scene, wasScene = false](Document::Change change) mutable {
        const bool isNew =
            std::exchange(wasScene, _document.isScene()) != _document.isScene() || change == Document::Change::File;
        if (isNew && _document.isScene() && !_document.path().startsWith(QDir(_dataFolder).absolutePath() + "/scenes"))
            scene->raise();
    });
    _document.listen([=](Document::Change) {
        // New sliders have no size until they are shown.
        QTimer::singleShot(0, parameters, [=] { fitSliders(*properties, *parameters); });
    });
}

/// Gives the dock above the height that the sliders do not need. A height that the user has set lasts until the number
/// of sliders changes.
void MainWindow::fitSliders(QDockWidget& above, QDockWidget& holder) {
    const int needed = _sliders->sizeHint().height();
    if (!above.isVisible() || !holder.isVisible() || above.isFloating() || holder.isFloating() ||
        needed == std::exchange(_fittedHeight, needed))
        return;
    const int both = above.height() + holder.height();
    const int share = std::min(needed + holder.height() - holder.widget()->height(), both * 9 / 20);
    resizeDocks({&above, &holder}, {both - share, share}, Qt::Vertical);
}

bool MainWindow::welcome() {
    if (!open(_dataFolder + "/effects/fire.osgt")) return false;
    Preview dusk;
    dusk.hasSky = dusk.hasGround = true;
    dusk.hour = 17.5;
    dusk.sunAzimuth = 325.0;
    dusk.windSpeed = 0.5;
    _stage->setPreview(dusk);
    _stage->seek(4.0);
    _hint->show();
    placeBanners();
    return true;
}

void MainWindow::placeBanners() {
    const int width = _stage->width();
    _hint->setGeometry(0, 0, width, _hint->heightForWidth(width));
    const int height = std::min(_messages->heightForWidth(width), _stage->height() / 2);
    _messages->setGeometry(0, _stage->height() - height, width, height);
}

bool MainWindow::eventFilter(QObject* watched, QEvent* event) {
    if (watched == _stage && event->type() == QEvent::Resize) placeBanners();
    if (event->type() == QEvent::Show && (qobject_cast<QMenu*>(watched) || qobject_cast<QDialog*>(watched)))
        _escapeQuits = false;
    if (watched == _stage &&
        (event->type() == QEvent::MouseButtonPress ||
         (event->type() == QEvent::KeyPress && static_cast<QKeyEvent*>(event)->key() != Qt::Key_Escape)))
        _escapeQuits = true;
    return false;
}

void MainWindow::showWithinScreen() {
    constexpr QSize roomForFrame(8, 40);
    resize(size().boundedTo(screen()->availableSize() - roomForFrame));
    show();
}

void MainWindow::keepView() {
    const PreferredView view = _stage->view();
    const osg::Matrixd toNode = osg::Matrixd::inverse(toScene(*_document.selectedNodes()[0], *_document.scene()));
    const auto rounded = [&](osg::Vec3d point) {
        point = point * toNode;
        for (double& coordinate : point._v) coordinate = std::round(coordinate * 1000.0) / 1000.0;
        return point;
    };
    _document.edit("keep the view", [&](Effect& effect, const Selection& selection) {
        effect.set("eye", rounded(view.eye));
        effect.set("target", rounded(view.target));
        return selection;
    });
}

void MainWindow::saveScreenshot() {
    const QImage picture = _stage->grabFramebuffer();
    const QString path = QFileDialog::getSaveFileName(this, "Save a screenshot", "screenshot.png", "Pictures (*.png)");
    if (!path.isEmpty() && !savePng(picture, path))
        QMessageBox::warning(this, "Screenshot", "The picture could not be written there.");
}

void MainWindow::showDocumentStatus() {
    constexpr std::size_t mostShown = 6;
    setWindowTitle((_document.path().isEmpty() ? "New effect" : QFileInfo(_document.path()).fileName()) +
                   "[*] - particleviewer");
    setWindowModified(!_document.undoStack().isClean());
    const Diagnostics& all = _document.diagnostics();
    const std::size_t shown = std::min(all.size(), mostShown);
    _messages->setText(qt(toString(Diagnostics(all.begin(), all.begin() + static_cast<int>(shown)))) +
                       (shown < all.size() ? QString("\nand %1 more").arg(all.size() - shown) : ""));
    _messages->setStyleSheet(QString("color: black; padding: 6px; background: ") +
                             (hasErrors(all) ? "#f6c9c4" : "#f8e7b0"));
    _messages->setVisible(!all.empty());
    placeBanners();
}

void MainWindow::showFrameStatus(double updateTime) {
    constexpr double interval = 0.1;
    _sliders->follow();
    _transport->loop();
    ++_framesSinceStatus;
    const double now = internal::realTime();
    if (!_stage->isPaused() && now - _statusTime < interval) return;
    const double rate = std::exchange(_framesSinceStatus, 0) / std::max(now - std::exchange(_statusTime, now), 1e-3);
    std::size_t count = 0;
    for (const osg::ref_ptr<ParticleNode>& node : findParticleNodes(*_document.scene()))
        count += node->getSimulation().getCount();
    const bool onGpu = _document.selectedNodes()[0]->isOnGpu();
    _document.refreshDiagnostics();
    _status->setText((onGpu ? "On the GPU: at most " : "") +
                     QString("%L1 particles    step %2 ms    %3")
                         .arg(count)
                         .arg(updateTime, 0, 'f', 2)
                         .arg(_stage->isPaused() ? "paused" : QString("%1 frames a second").arg(qRound(rate))));
    _transport->follow();
}

QPixmap MainWindow::pictureAt(double time) {
    _stage->setPaused(true);
    _stage->seek(time);
    _gallery->waitForThumbnails();
    QApplication::processEvents();
    _stage->grabFramebuffer();
    QApplication::processEvents();
    return grab();
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(_files.mayDiscard());
    if (!event->isAccepted()) return;
    _recovery.forget();
    QStringList closed;
    for (const QDockWidget* const each : findChildren<QDockWidget*>())
        if (each->isHidden()) closed << each->objectName();
    if (isVisible()) QSettings().setValue(closedPanelsKey, closed);
}

void MainWindow::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape && _stage->hasFocus() && _escapeQuits) close();
    else QMainWindow::keyPressEvent(event);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (event->mimeData()->urls().value(0).isLocalFile()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    // The program that the file came from waits until this returns, so any question is asked afterwards.
    QTimer::singleShot(0, this, [this, path = event->mimeData()->urls().value(0).toLocalFile()] { open(path); });
}

} // namespace editor
