#pragma once

#include "editor/FileActions.h"
#include "editor/Stage.h"

#include <QElapsedTimer>
#include <QMainWindow>

namespace editor {

class Gallery;
class ParameterSliders;
class Transport;

/// Puts the editor's panels round one document.
class MainWindow : public QMainWindow {
public:
    MainWindow(const QString& dataFolder, const QString& particleTool);
    ~MainWindow() override;

    bool open(const QString& path, const QString& system = {}) { return _files.open(path, system); }
    Document& document() { return _document; }
    Stage& stage() { return *_stage; }

    /// Shows it small enough for the screen to hold its frame and its status line.
    void showWithinScreen();

    /// The whole window, paused at that time.
    QPixmap pictureAt(double time);

protected:
    void closeEvent(QCloseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addMenus();
    void addDocks(const QString& dataFolder, const QString& particleTool);
    void fitSliders(QDockWidget& above, QDockWidget& holder);
    void keepView();
    void saveScreenshot();
    void showDocumentStatus();
    void showFrameStatus(double updateTime);

    Document _document;
    FileActions _files;
    Stage* _stage;
    Transport* _transport;
    QLabel* _messages;
    QLabel* _status;
    QMenu* _viewMenu = nullptr;
    Gallery* _gallery = nullptr;
    ParameterSliders* _sliders = nullptr;
    QElapsedTimer _sinceStatus;
    int _framesSinceStatus = 0;
    int _fittedHeight = 0; ///< What the sliders needed when their dock was last sized.
};

} // namespace editor
