#include "editor/PropertyPanel.h"

#include "editor/DeclarationRows.h"
#include "editor/Fields.h"
#include "editor/Text.h"

#include <QLineEdit>

namespace editor {
namespace {

QLabel* headingLabel(const QString& text) {
    QLabel* label = plainLabel(text);
    QFont font = label->font();
    font.setBold(true);
    label->setFont(font);
    label->setContentsMargins(0, 6, 0, 0);
    return label;
}

QLabel* helpLabel(const std::string& text) {
    QLabel* label = plainLabel(qt(text));
    label->setWordWrap(true);
    label->setStyleSheet("color: palette(shadow)");
    return label;
}

std::string describeRange(const PropertyInfo& info) {
    if (info.defaultValue.numbers.empty() || info.maximum >= 1e9) return {};
    if (info.type == PropertyInfo::Type::Color || info.type == PropertyInfo::Type::Colors)
        return " Full is 1, and the most is " + Value(info.maximum).toString() + ".";
    return " From " + Value(info.minimum).toString() + " to " + Value(info.maximum).toString() + ".";
}

} // namespace

PropertyPanel::PropertyPanel(Document& document) : _document(document) {
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setWidget(new QWidget);
    _layout = new QVBoxLayout(widget());
    _layout->setSpacing(3);
    document.listen([this](Document::Change change) {
        if (change != Document::Change::Value && change != Document::Change::Status) rebuild();
    });
    rebuild();
}

void PropertyPanel::rebuild() {
    clearLayout(*_layout);
    addHeading();
    for (const PropertyInfo& info : _document.selectedPart().getProperties())
        if (info.name != "enabled") addProperty(info);
    if (_document.selection().emitter < 0) {
        _layout->addWidget(headingLabel("Parameters"));
        _layout->addWidget(parameterRows(_document));
        _layout->addWidget(headingLabel("Keys"));
        _layout->addWidget(keyRows(_document));
    }
    _layout->addStretch();
}

void PropertyPanel::addHeading() {
    const Configurable& part = _document.selectedPart();
    const auto* module = dynamic_cast<const Module*>(&part);
    auto* name = new QLineEdit(qt(part.getName()));
    name->setObjectName("name");
    name->setPlaceholderText("Name");
    connect(name, &QLineEdit::editingFinished, this, [this, name] {
        if (name->text() == qt(_document.selectedPart().getName())) return;
        _document.edit(
            "rename",
            [&](Effect& effect, const Selection& selection) {
                partOf(effect, selection)->setName(name->text().toStdString());
                return selection;
            },
            Document::Change::Value);
    });
    QLabel* kind = headingLabel(module                              ? qt(module->getType())
                                : _document.selection().emitter < 0 ? "Effect"
                                                                    : "Emitter");
    kind->setContentsMargins({});
    _layout->addWidget(row({kind, name}));
    if (module) _layout->addWidget(helpLabel(module->getInfo()->help));
}

void PropertyPanel::addProperty(const PropertyInfo& info) {
    const Configurable& part = _document.selectedPart();
    FieldContext context{
        info, {}, {}, [this, &info](std::size_t component, double value) { makeParameter(info, component, value); }};
    for (const Parameter& parameter : _document.selectedEffect().getAllParameters())
        context.parameters << qt(parameter.name);
    if (const auto* emitter = dynamic_cast<const EmitterConfig*>(&part))
        context.directory = qt(emitter->getDirectory());

    QWidget* field = createField(part.get(info.name), context,
                                 [this, &info](const Value& value) { _document.setValue(info.name, value); });
    field->setObjectName(qt(info.name));
    const std::string help = info.help + describeRange(info);
    field->setToolTip(plainToolTip(help));
    if (info.type != PropertyInfo::Type::Flag) {
        const QString unit = qt(info.unit).replace("^2", "²");
        QLabel* heading = headingLabel(spacedName(info.name) + (unit.isEmpty() ? "" : " (" + unit + ")"));
        heading->setToolTip(field->toolTip());
        _layout->addWidget(heading);
    }
    _layout->addWidget(field);
    _layout->addWidget(helpLabel(help));
}

void PropertyPanel::makeParameter(const PropertyInfo& info, std::size_t component, double value) {
    _document.edit("use a parameter", [&](Effect& effect, const Selection& selection) {
        const double reach = value == 0.0 ? 10.0 : 4.0 * std::abs(value);
        Configurable& part = *partOf(effect, selection);
        Value numbers = part.get(info.name);
        const std::string suffix = numbers.numbers.size() == 1
                                       ? ""
                                       : std::string("_") + (numbers.numbers.size() == 3 ? "xyz" : "rgba")[component];
        const Parameter parameter{info.name + suffix,
                                  value,
                                  std::max(info.minimum, value > 0.0 ? 0.0 : -reach),
                                  std::min(info.maximum, reach),
                                  {}};
        numbers.numbers[component] = Scalar::parameter(addParameter(effect, parameter));
        part.set(info.name, numbers);
        return selection;
    });
}

} // namespace editor
