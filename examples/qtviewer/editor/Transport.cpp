#include "editor/Transport.h"

#include <QProxyStyle>

namespace editor {
namespace {

constexpr int timelineSteps = 10000;

/// Makes a click on a slider go to that place.
class JumpingStyle : public QProxyStyle {
public:
    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* result) const override {
        return hint == SH_Slider_AbsoluteSetButtons ? static_cast<int>(Qt::LeftButton)
                                                    : QProxyStyle::styleHint(hint, option, widget, result);
    }
};

} // namespace

Transport::Transport(Document& document, Stage& stage)
    : _stage(stage), _timeline(new QSlider(Qt::Horizontal)), _time(new QLabel), _loop(new QCheckBox("Loop at")),
      _length(new NumberBox(10.0, 0.1, 86400.0, [this](double) { _stage.update(); })) {
    const auto add = [this](const char* name, QStyle::StandardPixmap icon, const char* shortcut,
                            const std::function<void()>& act) {
        QAction* action = addAction(style()->standardIcon(icon), name, this, act);
        action->setObjectName(name);
        action->setShortcut(QKeySequence(shortcut));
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
    speed->setToolTip("Speed");

    auto* jumping = new JumpingStyle;
    jumping->setParent(this);
    _timeline->setStyle(jumping);
    _timeline->setObjectName("timeline");
    _timeline->setRange(0, timelineSteps);
    _timeline->setFocusPolicy(Qt::NoFocus);
    connect(_timeline, &QSlider::valueChanged, this, [this](int step) {
        _stage.setPaused(true);
        _stage.seek(_length->value() * step / timelineSteps);
    });
    _time->setMinimumWidth(fontMetrics().horizontalAdvance(" 000.00 s  "));
    _time->setAlignment(Qt::AlignCenter);
    _length->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    _length->setToolTip("The timeline's length, in seconds");
    for (QWidget* widget : std::initializer_list<QWidget*>{speed, _timeline, _time, _loop, _length}) addWidget(widget);
    document.listen([this](Document::Change change) {
        if (change == Document::Change::File) _length->setValue(10.0);
    });
}

void Transport::follow() {
    if (_stage.time() > _length->value()) {
        if (_loop->isChecked()) _stage.seek(0.0);
        else _length->setValue(10.0 * std::exp2(std::ceil(std::log2(_stage.time() / 10.0))));
    }
    const QSignalBlocker quiet(_timeline);
    _timeline->setValue(qRound(std::min(_stage.time() / _length->value(), 1.0) * timelineSteps));
    _time->setText(QString::number(_stage.time(), 'f', 2) + " s");
    _play->setIcon(style()->standardIcon(_stage.isPaused() ? QStyle::SP_MediaPlay : QStyle::SP_MediaPause));
}

} // namespace editor
