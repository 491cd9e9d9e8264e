#include "editor/fields/DeclarationRows.h"

#include "editor/Text.h"
#include "editor/fields/Controls.h"

#include <QLineEdit>

#include <algorithm>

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
        for (const std::string& action : effect.expandLinks()->getActions()) names << qt(action);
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

/// Returns the keys in the order in which new bindings take them, so opposite keys are neighbours.
QStringList keyNames() {
    QStringList names =
        QString("Up Down Right Left PageUp PageDown Home End Space Enter Tab Backspace Insert Delete").split(' ');
    for (int number = 1; number <= 12; ++number) names << "F" + QString::number(number);
    for (char letter = '!'; letter <= '~'; ++letter) names << QChar(letter);
    return names;
}

/// Returns a binding on an unused key. Each parameter in turn gets a key that raises it by a twentieth of its range,
/// and a key that lowers it.
KeyBinding suggestKey(const Effect& effect) {
    const std::vector<KeyBinding>& keys = effect.getKeyBindings();
    QStringList free = keyNames();
    for (const KeyBinding& key : keys) free.removeAll(qt(key.key));
    KeyBinding binding{free.value(0, "Up").toStdString(), KeyBinding::Operation::Trigger, {}, 0.0};
    for (const Parameter& parameter : effect.getAllParameters()) {
        const auto uses = std::count_if(keys.begin(), keys.end(),
                                        [&](const KeyBinding& key) { return key.target == parameter.name; });
        const double range = parameter.maximum - parameter.minimum;
        const double step = range < 1e9 ? toDigits(range / 20.0, 2) : 0.1;
        binding = {binding.key, KeyBinding::Operation::Add, parameter.name, uses % 2 == 0 ? step : -step};
        if (uses < 2) break;
    }
    return binding;
}

void addKeyRow(Document& document, std::size_t index, QLayout& layout) {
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
    target->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    QStringList names = keyNames() << qt(shown.key);
    names.removeDuplicates();
    QComboBox* key = choiceBox(names, names.indexOf(qt(shown.key)),
                               [=](int chosen) { change(&KeyBinding::key, names[chosen].toStdString()); });
    key->setObjectName("key");
    key->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    auto* amount = new NumberBox(shown.amount, -1e9, 1e9,
                                 [=](double value) { change(&KeyBinding::amount, value, Document::Change::Value); });
    amount->setEnabled(shown.operation != KeyBinding::Operation::Trigger);
    layout.addWidget(
        row({key,
             choiceBox({"add", "set", "cycle", "trigger"}, static_cast<int>(shown.operation),
                       [=](int chosen) { change(&KeyBinding::operation, static_cast<KeyBinding::Operation>(chosen)); }),
             toolButton("−", "Remove this key binding", [&document, index] {
                 editKeys(document, "remove a key", Document::Change::Structure,
                          [&](std::vector<KeyBinding>& keys) { keys.erase(keys.begin() + static_cast<int>(index)); });
             })}));
    layout.addWidget(row({new QLabel("    "), target, amount}));
}

} // namespace

QWidget* parameterRows(Document& document) {
    QWidget* rows = column();
    for (std::size_t index = 0; index < document.selectedEffect().getAllParameters().size(); ++index)
        addParameterRow(document, index, *rows->layout());
    rows->layout()->addWidget(toolButton(
        "Add a parameter", "Add a parameter: a named number that a program or a key can change while the effect runs",
        [&document] {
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
        addKeyRow(document, index, *rows->layout());
    QToolButton* add = toolButton(
        "Add a key", "Bind a key to a parameter or an action; the effect must have one of the two first", [&document] {
            editKeys(document, "add a key", Document::Change::Structure,
                     [&](std::vector<KeyBinding>& keys) { keys.push_back(suggestKey(document.selectedEffect())); });
        });
    add->setObjectName("add key");
    add->setEnabled(!effect.getAllParameters().empty() || !effect.expandLinks()->getActions().empty());
    rows->layout()->addWidget(add);
    return rows;
}

} // namespace editor
