#pragma once

#include "editor/stage/Stage.h"

namespace editor {

/// A ruler, and a row for each emitter of the selected effect: its solo button, its live count, and when its births
/// come. Dragging the ruler seeks. A rate's bar, its end and a burst's mark can be dragged too.
class EmitterBars : public QWidget {
public:
    EmitterBars(Document& document, Stage& stage);

    /// Shows the stage's time and counts, on a ruler of that many seconds.
    void follow(double span);

    /// Returns the pixel for a time in seconds, at the middle of a row. Row -1 is the ruler.
    QPoint pixelOf(int row, double time) const;
    static QRect soloButton(int row);

    /// Returns a row's particle count as text, with a warning if births are being dropped.
    QString caption(int row) const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    /// The property that a drag changes, with its value and the mouse's X when the drag began.
    struct Grip {
        std::string property;
        double number = 0.0;
        int x = 0;
    };

    /// A copy whose times are plain numbers, for the node's parameters, and count from the effect's start.
    osg::ref_ptr<Module> asPlayed(const Module& module, const EmitterConfig& emitter) const;

    double secondsPerPixel() const;
    void paintRuler(QPainter& painter) const;
    void paintBirths(QPainter& painter, int row, const Module& module) const;
    std::optional<Grip> findGrip(const Module& module, int x) const;

    Document& _document;
    Stage& _stage;
    double _span = 10.0;
    std::vector<EmitterStatus> _statuses;
    std::vector<std::size_t> _holders; ///< A link's row counts the particles of its emitters.
    std::optional<Grip> _grip;         ///< Its property is empty while the ruler is dragged.
};

} // namespace editor
