#pragma once

#include "editor/document/Document.h"
#include "editor/fields/Controls.h"

#include <QSlider>

namespace editor {

/// Sets the parameters of the selected effect's running nodes, as a host program would. Each slider's object name is
/// its parameter's name.
class ParameterSliders : public QWidget {
public:
    /// `redraw` is called when a slider has changed a parameter.
    ParameterSliders(Document& document, std::function<void()> redraw);

    /// Moves the sliders to the nodes' current values, which key bindings can also change.
    void follow();

private:
    struct Row {
        Parameter parameter;
        QSlider* slider;
        NumberBox* box;
    };

    void rebuild();
    void steer(const std::string& name, double value);
    void keepAsDefaults();

    Document& _document;
    std::function<void()> _redraw;
    std::vector<Row> _rows;
};

} // namespace editor
