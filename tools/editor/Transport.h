#pragma once

#include "editor/EmitterBars.h"
#include "editor/fields/Controls.h"

namespace editor {

/// Play, pause, step, restart and speed, above the emitters' bars.
class Transport : public QWidget {
public:
    Transport(Document& document, Stage& stage);

    /// Restarts playback if a loop or a one-shot effect has ended. Call it after each frame.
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
    double _end = 0.0;      ///< The time in seconds at which a one-shot effect finished, or 0.
    double _longest = 10.0; ///< The ruler's length in seconds, which covers every time shown so far.
};

} // namespace editor
