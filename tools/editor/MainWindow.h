#pragma once

#include "editor/FileActions.h"
#include "editor/Recovery.h"
#include "editor/stage/Stage.h"

#include <QMainWindow>

namespace editor {

class Gallery;
class ParameterSliders;
class Transport;

/// The editor's window, whose panels all show one document.
class MainWindow : public QMainWindow {
public:
    MainWindow(const QString& dataFolder, const QString& particleTool);
    ~MainWindow() override;

    bool open(const QString& path, const QString& system = {}) { return _files.open(path, system); }

    /// Opens a preset at dusk, with a hint on how to start.
    bool welcome();

    /// Offers the unsaved work of editors that crashed or were killed. Returns whether any was opened.
    bool offerRecovery() { return _recovery.offer(*this); }

    Document& document() { return _document; }
    Stage& stage() { return *_stage; }

    /// Shows the window, small enough for its frame and its status bar to fit on the screen.
    void showWithinScreen();

    /// Pauses at a time in seconds, and returns a picture of the whole window.
    QPixmap pictureAt(double time);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addMenus();
    void addDocks(const QString& dataFolder, const QString& particleTool);
    void fitSliders(QDockWidget& above, QDockWidget& holder);
    void placeBanners();
    void keepView();
    void saveScreenshot();
    void showDocumentStatus();
    void showFrameStatus(double updateTime);

    Document _document;
    FileActions _files;
    Recovery _recovery{_document};
    Stage* _stage;
    Transport* _transport;
    QLabel* _messages;
    QLabel* _status;
    QLabel* _hint;
    QString _dataFolder;
    bool _escapeQuits = true; ///< A menu or a dialog clears this, and input in the picture sets it again.
    QMenu* _viewMenu = nullptr;
    Gallery* _gallery = nullptr;
    ParameterSliders* _sliders = nullptr;
    double _statusTime = internal::realTime();
    int _framesSinceStatus = 0;
    int _fittedHeight = 0; ///< The height that the sliders needed when their dock was last sized.
};

} // namespace editor
