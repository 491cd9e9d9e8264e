#pragma once

#include <QLabel>

namespace editor {

inline QString qt(const std::string& text) { return QString::fromStdString(text); }

/// Rounds a number to that many significant digits.
inline double toDigits(double number, int digits) { return QString::number(number, 'g', digits).toDouble(); }

/// Shows text from a file as it is, never as markup.
inline QLabel* plainLabel(const QString& text) {
    auto* label = new QLabel(text);
    label->setTextFormat(Qt::PlainText);
    return label;
}

inline QString plainToolTip(const std::string& text) {
    return text.empty() ? QString() : "<p>" + qt(text).toHtmlEscaped() + "</p>";
}

/// Turns a name such as "perSecond" into "Per second".
inline QString spacedName(const std::string& name) {
    QString words;
    for (const QChar letter : qt(name))
        words += words.isEmpty()    ? QString(letter.toUpper())
                 : letter.isUpper() ? " " + QString(letter.toLower())
                                    : QString(letter);
    return words;
}

} // namespace editor
