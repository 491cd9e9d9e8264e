#include "editor/DeclarationRows.h"

#include "editor/Controls.h"
#include "editor/Text.h"

#include <QLineEdit>

namespace editor {
namespace {

QLineEdit* textBox(const std::string& text, const QString& hint,
                   const std::function<void(const std::string&)>& changed) {
    auto* line = new QLineEdit(qt(text));
    line->setPlaceholderText(hint);
    line->setCursorPosition(0);
    QObject::connect(line, &QLineEdit::editingFinished, line, [=] {
        if (line->text() != qt(text)) changed(line->text().toStdString());
    });
    return line;
}

QWidget* column() {
    auto* holder = new QWidget;
    holder->setLayout(new QVBoxLayout);
    holder->layout()->setContentsMargins({});
    holder->layout()->setSpacing(3);
    return holder;
}

void editEffect(Document& document, const QString& name, Document::Change kind,
                const std::function<void(Effect&)>& change) {
    document.edit(
        name,
        [&](Effect& effect, const Selection& selection) {
            change(effect);
            return selection;
        },
        kind);
}

void addParameterRow(Document& document, std::size_t index, QLayout& layout) {
    const Parameter shown = document.selectedEffect().getAllParameters()[index];
    const auto change = [&document, index](auto member, auto value, Document::Change kind) {
        editEffect(document, "change parameter " + QString::number(index + 1), kind, [&](Effect& effect) {
            Parameter parameter = effect.getAllParameters()[index];
            const std::string name = parameter.name;
            parameter.*member = value;
            replaceParameter(effect, name, parameter);
        });
    };
    const auto text = [&](std::string Parameter::*member, const QString& hint) {
        return textBox(shown.*member, hint,
                       [=](const std::string& words) { change(member, words, Document::Change::Structure); });
    };
    const auto number = [&](double Parameter::*member) {
        return new NumberBox(shown.*member, -1e9, 1e9,
                             [=](double value) { change(member, value, Document::Change::Value); });
    };
    layout.addWidget(row({text(&Parameter::name, "Name"), text(&Parameter::help, "Help"),
                          toolButton("−", "Remove this parameter", [&document, shown] {
                              editEffect(document, "remove a parameter", Document::Change::Structure,
                                         [&](Effect& effect) { replaceParameter(effect, shown.name, std::nullopt); });
                          })}));
    layout.addWidget(row({new QLabel("    is"), number(&Parameter::value), new QLabel("from"),
                          number(&Parameter::minimum), new QLabel("to"), number(&Parameter::maximum)}));
}

QStringList targetsOf(const Effect& effect, KeyBinding::Operation operation) {
    QStringList names;
    if (operation == KeyBinding::Operation::Trigger)
        for (const std::string& action : effect.getActions()) names << qt(action);
    else
        for (const Parameter& parameter : effect.getAllParameters()) names << qt(parameter.name);
    return names;
}

void editKeys(Document& document, const QString& name, Document::Change kind,
              const std::function<void(std::vector<KeyBinding>&)>& change) {
    editEffect(document, name, kind, [&](Effect& effect) {
        std::vector<KeyBinding> keys = effect.getKeyBindings();
        change(keys);
        for (KeyBinding& key : keys)
            if (const QStringList targets = targetsOf(effect, key.operation); !targets.contains(qt(key.target)))
                key.target = targets.value(0).toStdString();
        effect.setKeyBindings(keys);
    });
}

QWidget* keyRow(Document& document, std::size_t index) {
    const KeyBinding& shown = document.selectedEffect().getKeyBindings()[index];
    const auto change = [&document, index](auto member, auto value,
                                           Document::Change kind = Document::Change::Structure) {
        editKeys(document, "change key " + QString::number(index + 1), kind,
                 [&](std::vector<KeyBinding>& keys) { keys[index].*member = value; });
    };
    const QStringList targets = targetsOf(document.selectedEffect(), shown.operation);
    QComboBox* target = choiceBox(targets, targets.indexOf(qt(shown.target)),
                                  [=](int chosen) { change(&KeyBinding::target, targets[chosen].toStdString()); });
    target->setMinimumWidth(60);
    auto* amount = new NumberBox(shown.amount, -1e9, 1e9,
                                 [=](double value) { change(&KeyBinding::amount, value, Document::Change::Value); });
    amount->setEnabled(shown.operation != KeyBinding::Operation::Trigger);
    return row(
        {textBox(shown.key, "Key", [=](const std::string& key) { change(&KeyBinding::key, key); }),
         choiceBox({"add", "set", "cycle", "trigger"}, static_cast<int>(shown.operation),
                   [=](int chosen) { change(&KeyBinding::operation, static_cast<KeyBinding::Operation>(chosen)); }),
         target, amount, toolButton("−", "Remove this key", [&document, index] {
             editKeys(document, "remove a key", Document::Change::Structure,
                      [&](std::vector<KeyBinding>& keys) { keys.erase(keys.begin() + static_cast<int>(index)); });
         })});
}

} // namespace

QWidget* parameterRows(Document& document) {
    QWidget* rows = column();
    for (std::size_t index = 0; index < document.selectedEffect().getAllParameters().size(); ++index)
        addParameterRow(document, index, *rows->layout());
    rows->layout()->addWidget(toolButton("Add a parameter", "A number that a program or a key can change", [&document] {
        editEffect(document, "add a parameter", Document::Change::Structure, [](Effect& effect) {
            addParameter(effect, {"intensity", 1.0, 0.0, 2.0, {}});
        });
    }));
    return rows;
}

QWidget* keyRows(Document& document) {
    QWidget* rows = column();
    const Effect& effect = document.selectedEffect();
    for (std::size_t index = 0; index < effect.getKeyBindings().size(); ++index)
        rows->layout()->addWidget(keyRow(document, index));
    const auto operation =
        effect.getAllParameters().empty() ? KeyBinding::Operation::Trigger : KeyBinding::Operation::Add;
    QToolButton* add =
        toolButton("Add a key", "A key changes a parameter or triggers an action, so one of those must exist",
                   [&document, operation] {
                       editKeys(document, "add a key", Document::Change::Structure, [&](std::vector<KeyBinding>& keys) {
                           keys.push_back({"Up", operation, {}, 0.1});
                       });
                   });
    add->setEnabled(!targetsOf(effect, operation).isEmpty());
    rows->layout()->addWidget(add);
    return rows;
}

} // namespace editor
