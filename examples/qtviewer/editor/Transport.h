#pragma once

#include "editor/Controls.h"
#include "editor/Stage.h"

#include <QCheckBox>
#include <QSlider>
#include <QToolBar>

namespace editor {

/// Play, pause, step, restart, speed and the timeline.
class Transport : public QToolBar {
public:
    Transport(Document& document, Stage& stage);

    /// Shows the stage's time. At the timeline's end it loops, or makes the timeline longer.
    void follow();

private:
    Stage& _stage;
    QAction* _play;
    QSlider* _timeline;
    QLabel* _time;
    QCheckBox* _loop;
    NumberBox* _length;
};

} // namespace editor
