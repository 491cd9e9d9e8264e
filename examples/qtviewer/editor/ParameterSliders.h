#pragma once

#include "editor/document/Document.h"
#include "editor/fields/Controls.h"

#include <QSlider>

namespace editor {

/// Steers the running nodes of the selected effect, as a host program would. Sliders have their parameters' names
/// as object names.
class ParameterSliders : public QWidget {
public:
    /// `redraw` is called when a slider has changed a parameter.
    ParameterSliders(Document& document, std::function<void()> redraw);

    /// Shows the nodes' values, which keys change too.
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
