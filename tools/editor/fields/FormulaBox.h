#pragma once

#include "editor/fields/FieldContext.h"

#include <QCompleter>
#include <QLabel>
#include <QLineEdit>

namespace editor {

/// Edits all the numbers of a property as text. It completes names, and shows an error below the text as it is typed.
/// Text with an error is not applied.
class FormulaBox : public QWidget {
public:
    FormulaBox(const QString& text, const FieldContext& context, std::function<void(const Value&)> changed);

    /// Takes the focus, with the cursor there.
    void beginTyping(int position);

private:
    /// The name that ends at the cursor.
    QString wordBeforeCursor() const;
    void offerNames();
    void complete(const QString& word);
    internal::TypedValue check();

    std::function<internal::TypedValue(const std::string&)> _read;
    QLineEdit* _line;
    QLabel* _error;
    QCompleter* _completer;
};

} // namespace editor
