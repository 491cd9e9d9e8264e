#include "editor/fields/Fields.h"

#include "editor/Text.h"
#include "editor/document/Links.h"
#include "editor/fields/CurveField.h"
#include "editor/fields/FormulaBox.h"
#include "editor/fields/ScalarField.h"
#include "editor/fields/Thumbnails.h"

#include <QDir>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenu>

#include <algorithm>

namespace editor {
namespace {

using Changed = std::function<void(const Value&)>;

osg::Vec4d colorAt(std::vector<Scalar> numbers, std::size_t first) {
    osg::Vec4d color;
    for (int channel = 0; channel < 4; ++channel) {
        const Scalar* const lead = internal::leadOf(numbers[first + channel]);
        color[channel] = !lead ? 1.0 : lead->points.empty() ? lead->low : lead->points[0].y();
    }
    return color;
}

/// Edits a number, a vector, a colour or a list of colours.
class NumbersField : public QWidget {
public:
    NumbersField(Value value, FieldContext context, Changed changed)
        : _value(std::move(value)), _context(std::move(context)), _changed(std::move(changed)) {
        setLayout(new QVBoxLayout);
        layout()->setContentsMargins({});
        layout()->setSpacing(3);
        _form = findForm();
        rebuild();
    }

private:
    enum class Form { Swatch, Channels, Gradient, Formula };

    /// The simplest that can show the value.
    Form findForm() {
        const auto isConstant = [](const Scalar& number) { return number.isConstant(); };
        if (_context.info.type == PropertyInfo::Type::Numbers ||
            !std::all_of(_value.numbers.begin(), _value.numbers.end(), internal::leadOf))
            return Form::Formula;
        if (std::all_of(_value.numbers.begin(), _value.numbers.end(), isConstant)) return Form::Swatch;
        return _value.toString().rfind("gradient", 0) == 0 ? Form::Gradient : Form::Channels;
    }

    FormulaBox* showFormula(const QString& text) {
        clearLayout(*layout());
        auto* box = new FormulaBox(text, _context, [this](const Value& value) {
            _value = value;
            _form = findForm();
            if (_form != Form::Formula) rebuild();
            _changed(value);
        });
        layout()->addWidget(box);
        box->show();
        return box;
    }

    void typeFormula() {
        const QString text = qt(_value.toString());
        showFormula(text)->beginTyping(static_cast<int>(text.size()));
    }

    /// Goes on with the text that has been typed for one of the numbers.
    void typeFormula(std::size_t component, const QString& text) {
        QStringList before;
        QString after;
        for (std::size_t index = 0; index < _value.numbers.size(); ++index) {
            const QString own = index == component ? text : qt(Value(_value.numbers[index]).toString());
            if (index <= component) before << own;
            else after += " " + own;
        }
        showFormula(before.join(' ') + after)->beginTyping(static_cast<int>(before.join(' ').size()));
    }

    void rebuild() {
        clearLayout(*layout());
        if (_form == Form::Formula) showFormula(qt(_value.toString()));
        else if (_context.info.type == PropertyInfo::Type::Colors) addPalette();
        else if (_context.info.type == PropertyInfo::Type::Color) addColor();
        else if (_value.numbers.size() == 3 && _form == Form::Swatch) addPlainVector();
        else addScalars(_value.numbers.size() == 3 ? QStringList{"X", "Y", "Z"} : QStringList{""});
    }

    void addPlainVector() {
        const auto box = [this](int axis) {
            auto* own = new NumberBox(_value.numbers[axis].low, _context.info.minimum, _context.info.maximum,
                                      [this, axis](double number) {
                                          _value.numbers[axis] = number;
                                          _changed(_value);
                                      });
            own->formulaTyped = [this, axis](const QString& text) { typeFormula(axis, text); };
            return own;
        };
        QToolButton* more = nullptr;
        if (_context.info.variation != PropertyInfo::Variation::Fixed)
            more = toolButton("…", "Edit X, Y and Z separately, to make one of them random, a curve or a parameter",
                              [this] {
                                  _form = Form::Channels;
                                  rebuild();
                              });
        layout()->addWidget(row({box(0), box(1), box(2), more}));
    }

    void addScalars(const QStringList& labels) {
        for (int index = 0; index < labels.size(); ++index) {
            layout()->addWidget(new ScalarField(
                labels[index], _value.numbers[index], index, _context,
                [this, index](const Scalar& scalar) {
                    _value.numbers[index] = scalar;
                    _changed(_value);
                },
                [this, index](const QString& text) { typeFormula(index, text); }));
        }
    }

    std::function<void(const osg::Vec4d&)> colorSetter(std::size_t first) {
        return [this, first](const osg::Vec4d& color) {
            std::copy_n(color.ptr(), 4, &_value.numbers[first]);
            _changed(_value);
        };
    }

    void switchTo(Form form) {
        _form = form;
        const osg::Vec4d color = colorAt(_value.numbers, 0);
        if (form == Form::Swatch) _value = color;
        for (int channel = 0; form == Form::Gradient && channel < 4; ++channel)
            _value.numbers[channel] =
                Scalar::curve(usualAxis(_context.info).value_or(Scalar::Axis::Time),
                              {{0.0, color[channel]}, {1.0, channel == 3 ? 0.0 : color[channel]}});
        rebuild();
        _changed(_value);
    }

    void addColor() {
        const QStringList forms =
            QStringList{"Colour", "By channel", "Gradient"}.mid(0, usualAxis(_context.info) ? 3 : 2);
        QComboBox* form =
            choiceBox(forms, static_cast<int>(_form), [this](int index) { switchTo(static_cast<Form>(index)); });
        form->setObjectName("source");
        layout()->addWidget(
            row({form, _form == Form::Swatch ? colorField(colorAt(_value.numbers, 0), colorSetter(0)) : nullptr,
                 formulaButton({}, [this] { typeFormula(); })}));
        if (_form == Form::Channels) addScalars({"R", "G", "B", "A"});
        if (_form != Form::Gradient) return;
        std::vector<Scalar> leads;
        for (Scalar& channel : _value.numbers) leads.push_back(*internal::leadOf(channel));
        layout()->addWidget(curveField(leads, _context.info, [this](const std::vector<Scalar>& channels) {
            for (std::size_t index = 0; index < channels.size(); ++index)
                *internal::leadOf(_value.numbers[index]) = channels[index];
            _changed(_value);
        }));
    }

    void addPalette() {
        constexpr int columns = 6;
        auto* holder = new QWidget;
        auto* grid = new QGridLayout(holder);
        grid->setContentsMargins({});
        const int count = static_cast<int>(_value.numbers.size() / 4);
        for (int index = 0; index < count; ++index)
            grid->addWidget(colorButton(colorAt(_value.numbers, 4 * index), colorSetter(4 * index)), index / columns,
                            index % columns);
        grid->setColumnStretch(columns, 1);
        const auto resizeTo = [this](int colors) {
            _value.numbers.resize(4 * std::max(colors, 1), 1.0);
            rebuild();
            _changed(_value);
        };
        layout()->addWidget(holder);
        layout()->addWidget(
            row({toolButton("Add", "Add a colour to the palette", [=] { resizeTo(count + 1); }),
                 toolButton("Remove", "Remove the last colour of the palette", [=] { resizeTo(count - 1); }),
                 formulaButton({}, [this] { typeFormula(); })}));
    }

    Value _value;
    FieldContext _context;
    Changed _changed;
    Form _form = Form::Channels;
};

QLineEdit* textField(const Value& value, const Changed& changed) {
    auto* line = new QLineEdit(qt(value.text));
    line->setCursorPosition(0);
    QObject::connect(line, &QLineEdit::editingFinished, line, [=] {
        if (line->isModified()) changed(line->text().toStdString());
    });
    return line;
}

/// A button that lists the names which are chosen, with a menu that ticks them.
QWidget* namesField(const Value& value, const std::vector<std::string>& candidates, const Changed& changed) {
    auto* button = new QToolButton;
    button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    button->setPopupMode(QToolButton::InstantPopup);
    button->setMenu(new QMenu(button));
    const auto show = [button](const std::string& text) {
        button->setText(text.empty() ? "Choose…" : qt(text).replace("&", "&&"));
    };
    const std::vector<std::string> chosen = findChosen(candidates, value.text);
    for (const std::string& name : candidates) {
        QAction* action = addCommand(*button->menu(), qt(name).replace("&", "&&"), [=] {
            std::vector<std::string> names;
            for (const QAction* each : button->menu()->actions())
                if (each->isChecked()) names.push_back(each->data().toString().toStdString());
            show(joinNames(names));
            changed(joinNames(names));
        });
        action->setData(qt(name));
        action->setCheckable(true);
        action->setChecked(std::find(chosen.begin(), chosen.end(), name) != chosen.end());
    }
    if (candidates.empty()) button->menu()->addAction("Give an emitter or a module a name first")->setEnabled(false);
    show(value.text);
    return button;
}

QWidget* fileField(const Value& value, const QString& directory, const Changed& changed) {
    if (value.text.rfind("data:", 0) == 0)
        return row({new QLabel("Held in this file"),
                    toolButton("Remove", "Remove the image that is embedded in this field", [=] { changed(""); })});
    QLineEdit* line = textField(value, changed);
    return row({line, toolButton("…", "Choose a file", [=] {
                    const QString path = QFileDialog::getOpenFileName(line->window(), "Choose a file", directory);
                    if (path.isEmpty()) return;
                    line->setText(directory.isEmpty() ? path : QDir(directory).relativeFilePath(path));
                    changed(line->text().toStdString());
                })});
}

} // namespace

QWidget* createField(const Value& value, const FieldContext& context, const Changed& changed) {
    const PropertyInfo& info = context.info;
    if (info.type == PropertyInfo::Type::Text && (info.name == "target" || info.name == "of"))
        return namesField(value, context.names, changed);
    if (info.type == PropertyInfo::Type::Text) return textField(value, changed);
    if (value.geometry)
        return row(
            {new QLabel("A mesh kept in this file"),
             toolButton("Replace", "Replace the embedded mesh with the default shape; you can then choose a model file",
                        [=, initial = info.defaultValue] { changed(initial); })});
    if (info.type == PropertyInfo::Type::File || info.type == PropertyInfo::Type::Mesh ||
        info.type == PropertyInfo::Type::Effect)
        return fileField(value, context.directory, changed);
    if (info.type == PropertyInfo::Type::Flag) return checkBox({}, value.toFlag(), changed);
    if (info.type == PropertyInfo::Type::Choice) {
        QStringList choices;
        for (const std::string& choice : info.choices) choices << qt(choice);
        QComboBox* box = choiceBox(choices, static_cast<int>(choices.indexOf(qt(value.text))),
                                   [=](int index) { changed(choices[index].toStdString()); });
        if (info.name == "sprite") {
            box->setIconSize({40, 40});
            for (int index = 0; index < box->count(); ++index)
                box->setItemIcon(index, spriteThumbnail(info.choices[index]));
        }
        return box;
    }
    return new NumbersField(value, context, changed);
}

} // namespace editor
