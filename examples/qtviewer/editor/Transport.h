#pragma once

#include "editor/EmitterBars.h"
#include "editor/fields/Controls.h"

namespace editor {

/// Play, pause, step, restart and speed, above the emitters' bars.
class Transport : public QWidget {
public:
    Transport(Document& document, Stage& stage);

    /// Call after each frame. It starts again when a loop or a one-shot has ended.
    void loop();

    /// Shows the stage's time.
    void follow();

    /// The length of one loop, or else of the ruler, in seconds.
    double span() const;

private:
    Document& _document;
    Stage& _stage;
    QAction* _play;
    EmitterBars* _bars;
    QLabel* _time;
    QCheckBox* _repeats;
    QCheckBox* _loop;
    NumberBox* _length;
    double _end = 0.0;      ///< When a one-shot was seen to finish, or 0.
    double _longest = 10.0; ///< More than any time that has been shown.
};

} // namespace editor
