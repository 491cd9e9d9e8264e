#pragma once

#include <osg/Vec4d>

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QToolButton>

#include <functional>

/// Small widgets that report what the user does through a function.
namespace editor {

/// A spin box that shows no trailing zeros and ignores the locale. Its arrows step by about a tenth of the value, and
/// dragging across it changes the value too.
class NumberBox : public QDoubleSpinBox {
public:
    NumberBox(double value, double minimum, double maximum, std::function<void(double)> changed);

    /// If this is set, it gets the text as soon as that is more than a number. The box then goes back to its value.
    std::function<void(const QString&)> formulaTyped;

    QString textFromValue(double value) const override;
    double valueFromText(const QString& text) const override;
    QValidator::State validate(QString& text, int& position) const override;
    void stepBy(int steps) override;
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

protected:
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    double stepAt(double number) const;
    void takeSteps(int steps, double finest);

    int _dragFrom = 0;
    double _finestInDrag = 0.0;
};

/// Adds an action to a menu or a tool bar, in the same way in Qt 5 and 6.
QAction* addCommand(QWidget& owner, const QString& text, std::function<void()> act, const QKeySequence& shortcut = {});

QCheckBox* checkBox(const QString& text, bool isOn, std::function<void(bool)> changed);

QComboBox* choiceBox(const QStringList& choices, int current, std::function<void(int)> changed);

QToolButton* toolButton(const QString& text, const QString& help, std::function<void()> clicked);

/// Returns the button that shows a field as a formula. With no text it has the usual sign.
QToolButton* formulaButton(const QString& text, std::function<void()> clicked);

/// Returns a swatch that opens a colour dialog. It reports each colour that is tried, and the original one again on
/// Cancel.
QToolButton* colorButton(const osg::Vec4d& color, std::function<void(const osg::Vec4d&)> changed);

/// Returns that swatch, and a box for the colour's brightness, which is above 1 for flames and other bright light.
QWidget* colorField(const osg::Vec4d& color, std::function<void(const osg::Vec4d&)> changed);

/// The factor by which a colour is above full, or else 1.
double gainOf(const osg::Vec4d& color);

/// A colour above 1 keeps its hue.
QColor toQColor(const osg::Vec4d& color);

/// Puts the widgets side by side, with no margin. Null entries are skipped.
QWidget* row(std::initializer_list<QWidget*> widgets);

/// Removes the layout's widgets, and deletes them once the event that one of them may be handling is over.
void clearLayout(QLayout& layout);

} // namespace editor
