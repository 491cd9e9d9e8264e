#include "editor/fields/FormulaBox.h"

#include "editor/Text.h"

#include <QAbstractItemView>
#include <QRegularExpression>
#include <QVBoxLayout>

namespace editor {

FormulaBox::FormulaBox(const QString& text, const FieldContext& context, std::function<void(const Value&)> changed)
    : _read(context.read), _line(new QLineEdit(text)), _error(plainLabel({})),
      _completer(new QCompleter(context.words(), this)) {
    setLayout(new QVBoxLayout);
    layout()->setContentsMargins({});
    layout()->setSpacing(1);
    layout()->addWidget(_line);
    layout()->addWidget(_error);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    _line->setObjectName("formula");
    _line->setCursorPosition(0);
    _error->setObjectName("formula error");
    _error->setWordWrap(true);
    _error->setStyleSheet("color: black; background: #f6c9c4; padding: 2px");
    _error->hide();
    _completer->setWidget(_line);
    _completer->setCaseSensitivity(Qt::CaseInsensitive);
    connect(_completer, qOverload<const QString&>(&QCompleter::activated), this, &FormulaBox::complete);
    connect(_line, &QLineEdit::textEdited, this, [this] {
        offerNames();
        check();
    });
    connect(_line, &QLineEdit::editingFinished, this, [this, changed = std::move(changed)] {
        // Return chooses a name while they are offered.
        if (_completer->popup()->isVisible() && _completer->popup()->currentIndex().isValid()) return;
        _completer->popup()->hide();
        const internal::TypedValue typed = check();
        if (typed.value) changed(*typed.value);
        else if (_line->hasFocus()) _line->setCursorPosition(static_cast<int>(typed.offset));
    });
}

void FormulaBox::beginTyping(int position) {
    _line->setFocus();
    _line->setCursorPosition(position);
    offerNames();
}

QString FormulaBox::wordBeforeCursor() const {
    static const QRegularExpression name(R"((?<![\w.])[A-Za-z_][\w.]*$)");
    return name.match(_line->text().left(_line->cursorPosition())).captured();
}

void FormulaBox::offerNames() {
    const QString word = wordBeforeCursor();
    _completer->setCompletionPrefix(word);
    const bool isWhole = _completer->completionCount() == 1 && _completer->currentCompletion() == word;
    if (word.isEmpty() || isWhole || _completer->completionCount() == 0) _completer->popup()->hide();
    else _completer->complete();
}

void FormulaBox::complete(const QString& word) {
    _line->cursorBackward(true, static_cast<int>(wordBeforeCursor().size()));
    _line->insert(word);
    _completer->popup()->hide();
}

/// The list of all that is allowed is left to the completion.
internal::TypedValue FormulaBox::check() {
    internal::TypedValue typed = _read(_line->text().toStdString());
    const std::string why =
        typed.why.substr(0, typed.why.rfind("unknown", 0) == 0 ? typed.why.find("; allowed") : std::string::npos);
    _error->setText(typed.offset > 0 ? QString("Column %1: ").arg(typed.offset + 1) + qt(why) : qt(why));
    _error->setVisible(!typed.value);
    return typed;
}

} // namespace editor
