#include "editor/fields/Controls.h"

#include "editor/Text.h"

#include <QAction>
#include <QColorDialog>
#include <QLineEdit>
#include <QMouseEvent>
#include <QPainter>
#include <QRegularExpression>
#include <QScreen>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <utility>

namespace editor {
namespace {

/// Lets the wheel scroll the panel, until the box is clicked.
class ChoiceBox : public QComboBox {
protected:
    void wheelEvent(QWheelEvent* event) override { hasFocus() ? QComboBox::wheelEvent(event) : event->ignore(); }
};

/// The swatch's left half is opaque, so that a transparent colour can still be seen.
QIcon swatch(const osg::Vec4d& color) {
    QPixmap pixmap(24, 16);
    pixmap.fill(Qt::white);
    QPainter painter(&pixmap);
    painter.fillRect(pixmap.rect(), QBrush(Qt::gray, Qt::Dense4Pattern));
    painter.fillRect(pixmap.rect(), toQColor(color));
    painter.fillRect(0, 0, 12, 16, QColor(toQColor(color).rgb()));
    painter.setPen(Qt::gray);
    painter.drawRect(0, 0, 23, 15);
    return pixmap;
}

class LiveColorDialog : public QColorDialog {
public:
    LiveColorDialog(const osg::Vec4d& first, QWidget& button, std::function<void(const osg::Vec4d&)> changed)
        : QColorDialog(&button), _first(first), _changed(std::move(changed)) {
        // The dialog's channels end at 1, so a brighter colour is scaled down for it and scaled up again afterwards.
        const double gain = gainOf(first);
        const osg::Vec4d gains(gain, gain, gain, std::max(first.a(), 1.0));
        setOption(ShowAlphaChannel);
        setCurrentColor(toQColor({first.r() / gain, first.g() / gain, first.b() / gain, first.a() / gains.a()}));
        setAttribute(Qt::WA_DeleteOnClose);
        const auto channelsOf = [](const QColor& color) {
            return std::array{color.red(), color.green(), color.blue(), color.alpha()};
        };
        connect(this, &QColorDialog::currentColorChanged, this,
                [=, shown = channelsOf(currentColor())](const QColor& tried) {
                    osg::Vec4d color = _first;
                    for (int channel = 0; channel < 4; ++channel)
                        if (const int level = channelsOf(tried).at(channel); level != shown.at(channel))
                            color[channel] = std::round(level / 255.0 * gains[channel] * 1000.0) / 1000.0;
                    _changed(color);
                });
        // The dialog goes below its button, because in the middle of the window it would hide the effect.
        const QRect screen = button.screen()->availableGeometry();
        const QPoint below = button.mapToGlobal(QPoint(0, button.height()));
        move(std::min(below.x(), screen.right() - sizeHint().width()),
             std::min(below.y(), screen.bottom() - sizeHint().height() - 2 * button.height()));
    }

    void done(int result) override {
        if (result == Rejected) _changed(_first);
        QColorDialog::done(result);
    }

private:
    osg::Vec4d _first;
    std::function<void(const osg::Vec4d&)> _changed;
};

QToolButton* swatchButton(const std::shared_ptr<osg::Vec4d>& current, std::function<void(const osg::Vec4d&)> changed) {
    auto* button = new QToolButton;
    button->setToolTip("Choose a colour");
    button->setIcon(swatch(*current));
    button->setIconSize({24, 16});
    QObject::connect(button, &QToolButton::clicked, button, [button, current, changed = std::move(changed)] {
        auto* dialog = new LiveColorDialog(*current, *button, [=](const osg::Vec4d& tried) {
            if (tried == std::exchange(*current, tried)) return;
            button->setIcon(swatch(tried));
            changed(tried);
        });
        dialog->open();
    });
    return button;
}

} // namespace

NumberBox::NumberBox(double value, double minimum, double maximum, std::function<void(double)> changed) {
    setDecimals(17);
    setRange(minimum, maximum);
    setValue(value);
    setKeyboardTracking(false);
    setFocusPolicy(Qt::StrongFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    lineEdit()->installEventFilter(this);
    lineEdit()->setCursor(Qt::SizeHorCursor);
    connect(this, qOverload<double>(&QDoubleSpinBox::valueChanged), this, std::move(changed));
    connect(lineEdit(), &QLineEdit::textEdited, this, [this](const QString& text) {
        static const QRegularExpression startOfNumber(R"(^\s*[-+]?([\d.,]+([eE][-+]?\d*)?)?\s*$)");
        if (!formulaTyped || startOfNumber.match(text).hasMatch()) return;
        const QString typed = text.mid(text.startsWith('=') ? 1 : 0);
        lineEdit()->setText(textFromValue(this->value()));
        formulaTyped(typed);
    });
}

QString NumberBox::textFromValue(double value) const {
    return QString::number(value, 'g', std::floor(value) == value ? 12 : 6);
}

/// The text is rounded, so the exact value is kept unless the user has changed the text.
double NumberBox::valueFromText(const QString& text) const {
    return text == textFromValue(value()) ? value() : text.toDouble();
}

QValidator::State NumberBox::validate(QString& text, int& /*position*/) const {
    text.replace(',', '.');
    bool isNumber = false;
    return std::isfinite(text.toDouble(&isNumber)) && isNumber ? QValidator::Acceptable : QValidator::Intermediate;
}

double NumberBox::stepAt(double number) const {
    const double size = number == 0.0 ? 0.1 : std::pow(10.0, std::floor(std::log10(std::abs(number) / 2.0)));
    return std::max(size / (std::abs(number) < 4.0 * size ? 2.0 : 1.0), decimals() == 0 ? 1.0 : 0.01);
}

void NumberBox::takeSteps(int steps, double finest) {
    double stepped = value();
    for (int count = 0; count < std::abs(steps); ++count) {
        const double step = std::max(stepAt(stepped), finest);
        stepped = toDigits(std::round(stepped / step + (steps > 0 ? 1.0 : -1.0)) * step, 12);
    }
    setValue(stepped);
}

void NumberBox::stepBy(int steps) { takeSteps(steps, 0.0); }

QSize NumberBox::sizeHint() const {
    return {fontMetrics().horizontalAdvance("0000000000"), QDoubleSpinBox::sizeHint().height()};
}

QSize NumberBox::minimumSizeHint() const { return {fontMetrics().horizontalAdvance("000000"), sizeHint().height()}; }

/// Undo and Redo go to the document, unless the box has typed text to undo.
bool NumberBox::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride && text() == textFromValue(value())) {
        const auto* key = static_cast<QKeyEvent*>(event);
        if (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo)) return false;
    }
    return QDoubleSpinBox::event(event);
}

bool NumberBox::eventFilter(QObject* watched, QEvent* event) {
    constexpr int pixelsPerStep = 8;
    const auto* mouse = dynamic_cast<QMouseEvent*>(event);
    if (event->type() == QEvent::MouseButtonPress) {
        _dragFrom = mouse->pos().x();
        // With ever finer steps, a drag would run out of screen before it crossed zero.
        _finestInDrag = minimum() < 0.0 ? stepAt(value()) : 0.0;
    }
    if (event->type() != QEvent::MouseMove || !mouse->buttons().testFlag(Qt::LeftButton))
        return QDoubleSpinBox::eventFilter(watched, event);
    const int steps = (mouse->pos().x() - _dragFrom) / pixelsPerStep;
    _dragFrom += steps * pixelsPerStep;
    takeSteps(steps, _finestInDrag);
    return true;
}

void NumberBox::wheelEvent(QWheelEvent* event) { hasFocus() ? QDoubleSpinBox::wheelEvent(event) : event->ignore(); }

QAction* addCommand(QWidget& owner, const QString& text, std::function<void()> act, const QKeySequence& shortcut) {
    auto* action = new QAction(text, &owner);
    action->setShortcut(shortcut);
    QObject::connect(action, &QAction::triggered, &owner, std::move(act));
    owner.addAction(action);
    return action;
}

QCheckBox* checkBox(const QString& text, bool isOn, std::function<void(bool)> changed) {
    auto* box = new QCheckBox(text);
    box->setChecked(isOn);
    QObject::connect(box, &QCheckBox::toggled, box, std::move(changed));
    return box;
}

QComboBox* choiceBox(const QStringList& choices, int current, std::function<void(int)> changed) {
    auto* box = new ChoiceBox;
    box->addItems(choices);
    box->setCurrentIndex(current);
    box->setFocusPolicy(Qt::StrongFocus);
    QObject::connect(box, qOverload<int>(&QComboBox::currentIndexChanged), box, std::move(changed));
    return box;
}

QToolButton* toolButton(const QString& text, const QString& help, std::function<void()> clicked) {
    auto* button = new QToolButton;
    button->setText(text);
    button->setToolTip(help);
    QObject::connect(button, &QToolButton::clicked, button, std::move(clicked));
    return button;
}

QToolButton* formulaButton(const QString& text, std::function<void()> clicked) {
    QToolButton* button = toolButton(text.isEmpty() ? "ƒ" : text, "Type a formula", std::move(clicked));
    button->setObjectName("to formula");
    return button;
}

double gainOf(const osg::Vec4d& color) { return std::max({color.r(), color.g(), color.b(), 1.0}); }

QColor toQColor(const osg::Vec4d& color) {
    const auto held = [&](int channel, double gain) {
        return qRound(255.0 * std::clamp(color[channel] / gain, 0.0, 1.0));
    };
    return {held(0, gainOf(color)), held(1, gainOf(color)), held(2, gainOf(color)), held(3, 1.0)};
}

QToolButton* colorButton(const osg::Vec4d& color, std::function<void(const osg::Vec4d&)> changed) {
    return swatchButton(std::make_shared<osg::Vec4d>(color), std::move(changed));
}

QWidget* colorField(const osg::Vec4d& color, std::function<void(const osg::Vec4d&)> changed) {
    const auto current = std::make_shared<osg::Vec4d>(color);
    auto* gain = new NumberBox(gainOf(color), 1.0, 100.0, [=](double wanted) {
        const double brightest = std::max({current->r(), current->g(), current->b()});
        for (int channel = 0; channel < 3 && brightest > 0.0; ++channel)
            (*current)[channel] = toDigits((*current)[channel] * wanted / brightest, 4);
        changed(*current);
    });
    gain->setObjectName("brightness");
    gain->setToolTip("The brightest channel, if it is above 1");
    QToolButton* button = swatchButton(current, [gain, changed = std::move(changed)](const osg::Vec4d& tried) {
        const QSignalBlocker quiet(gain);
        gain->setValue(gainOf(tried));
        changed(tried);
    });
    return row({button, new QLabel("×"), gain});
}

QWidget* row(std::initializer_list<QWidget*> widgets) {
    auto* holder = new QWidget;
    auto* layout = new QHBoxLayout(holder);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    for (QWidget* widget : widgets)
        if (widget) layout->addWidget(widget);
    const auto grows = [](const QWidget* widget) {
        return widget && widget->sizePolicy().horizontalPolicy() == QSizePolicy::Expanding;
    };
    if (std::none_of(widgets.begin(), widgets.end(), grows)) layout->addStretch();
    return holder;
}

void clearLayout(QLayout& layout) {
    while (const std::unique_ptr<QLayoutItem> item{layout.takeAt(0)}) {
        QWidget* const widget = item->widget();
        if (!widget) continue;
        // A field that loses the focus would apply its text to whatever is selected by now.
        for (QObject* inside : widget->findChildren<QObject*>()) inside->blockSignals(true);
        widget->blockSignals(true);
        widget->hide();
        widget->deleteLater();
    }
}

} // namespace editor
