#include "editor/Transport.h"

#include <QAction>
#include <QScrollArea>
#include <QStyle>
#include <QToolBar>

#include <algorithm>

namespace editor {

Transport::Transport(Document& document, Stage& stage)
    : _document(document), _stage(stage), _bars(new EmitterBars(document, stage)), _time(new QLabel),
      _repeats(new QCheckBox("Repeat one-shots")), _loop(new QCheckBox("Loop at")),
      _length(new NumberBox(10.0, 0.1, 86400.0, [this](double) { _stage.update(); })) {
    auto* bar = new QToolBar;
    const auto add = [this, bar](const char* name, QStyle::StandardPixmap icon, const char* shortcut,
                                 const std::function<void()>& act) {
        QAction* action = addCommand(*bar, name, act, QKeySequence(shortcut));
        action->setIcon(style()->standardIcon(icon));
        action->setObjectName(name);

        action->setToolTip(QString("%1 (%2)").arg(name, shortcut));
        return action;
    };
    add("Restart", QStyle::SP_MediaSkipBackward, "Ctrl+R", [this] { _stage.seek(0.0); });
    _play = add("Play or pause", QStyle::SP_MediaPause, "Ctrl+P", [this] { _stage.setPaused(!_stage.isPaused()); });
    add("Step", QStyle::SP_MediaSkipForward, "Ctrl+.", [this, &document] {
        const double step = document.selectedEffect().get("step").toNumber();
        _stage.setPaused(true);
        _stage.setTime((std::floor(_stage.time() / step + 1e-6) + 1.0) * step);
    });

    const std::vector<double> speeds{0.1, 0.25, 0.5, 1.0, 2.0, 4.0};
    QComboBox* speed = choiceBox({"0.1×", "0.25×", "0.5×", "1×", "2×", "4×"}, 3,
                                 [this, speeds](int index) { _stage.setSpeed(speeds[index]); });
    speed->setObjectName("playSpeed");
    speed->setToolTip("The playback speed, as a multiple of real time");

    _repeats->setChecked(true);
    _loop->setObjectName("loop");
    _length->setObjectName("loop length");
    _time->setMinimumWidth(fontMetrics().horizontalAdvance(" 000.00 s  "));
    _time->setAlignment(Qt::AlignCenter);
    _length->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    _length->setToolTip("The time at which the loop starts again, in seconds");
    for (QWidget* widget : std::initializer_list<QWidget*>{speed, _time, _repeats, _loop, _length})
        bar->addWidget(widget);
    auto* area = new QScrollArea;
    area->setWidget(_bars);
    area->setWidgetResizable(true);
    area->setFrameShape(QFrame::NoFrame);
    area->setFixedHeight(128);
    setLayout(new QVBoxLayout);
    layout()->setContentsMargins({});
    layout()->setSpacing(0);
    layout()->addWidget(bar);
    layout()->addWidget(area);
    document.listen([this](Document::Change change) {
        if (change == Document::Change::File) _longest = 10.0;
        if (change == Document::Change::File || change == Document::Change::Structure) _end = 0.0;
    });
}

double Transport::span() const {
    return _loop->isChecked()                          ? _length->value()
           : _end > 0.0 && _stage.time() <= _end + 0.5 ? std::ceil(_end + 0.5)
                                                       : _longest;
}

void Transport::loop() {
    if (_stage.isPaused()) return;
    const std::vector<Placement>& all = _document.placements();
    const bool hasEnded =
        _repeats->isChecked() && !_loop->isChecked() && _stage.time() > 0.5 && !all.empty() &&
        std::all_of(all.begin(), all.end(), [](const Placement& each) { return each.node->isFinished(); });
    if (hasEnded) _end = _stage.time();
    if (hasEnded || (_loop->isChecked() && _stage.time() > _length->value())) _stage.seek(0.0);
}

void Transport::follow() {
    while (_stage.time() > _longest) _longest *= 2.0;
    _bars->follow(span());

    _time->setText(QString::number(_stage.time(), 'f', 2) + " s");
    _play->setIcon(style()->standardIcon(_stage.isPaused() ? QStyle::SP_MediaPlay : QStyle::SP_MediaPause));
}

} // namespace editor
