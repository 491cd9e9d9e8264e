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

    /// Row -1 is the ruler.
    QPoint pixelOf(int row, double time) const;
    static QRect soloButton(int row);

    /// A row's count, with a warning if births are being dropped.
    QString caption(int row) const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    /// What a drag changes, and the number that it had when that began.
    struct Grip {
        std::string property;
        double number = 0.0;
        int x = 0;
    };

    double secondsPerPixel() const;
    void paintRuler(QPainter& painter) const;
    void paintBirths(QPainter& painter, int row, const Module& module) const;
    std::optional<Grip> findGrip(const Module& module, int x) const;

    Document& _document;
    Stage& _stage;
    double _span = 10.0;
    std::vector<EmitterStatus> _statuses;
    std::optional<Grip> _grip; ///< It has no property for the ruler.
};

} // namespace editor
