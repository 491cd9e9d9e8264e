#include "io/Statements.h"

#include "base/Text.h"

#include <algorithm>
#include <charconv>

namespace osgParticleLesson {
namespace {

constexpr std::string_view spaces = " \t\r\n";

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
    return text.substr(0, text.find_last_not_of(spaces) + 1);
}

class StatementParser {
public:
    StatementParser(std::string_view text, int firstLine, DeepBlocks deepBlocks)
        : _text(text), _line(firstLine), _deepBlocks(deepBlocks) {}

    Diagnostic error;

    /// Reads statements up to the brace that closes `parent`, or to the end if `parent` is null.
    bool readList(std::vector<Statement>& list, const Statement* parent, int depth) {
        for (skipSeparators(); _position < _text.size() && _text[_position] != '}'; skipSeparators())
            if (!readStatement(list.emplace_back(), depth)) return false;
        if (parent && _position == _text.size())
            return fail(parent->line, "the '{' of " + cite(parent->name) + " is never closed");
        return parent || _position == _text.size() || fail(_line, "this '}' closes nothing");
    }

private:
    bool fail(int line, std::string message) {
        // A quote that spans lines inverts the quoting of all that follows, so it is the likelier cause of the error.
        if (_firstLongQuote) error = {Diagnostic::Severity::Error, "a quote is not closed", {}, *_firstLongQuote};
        else error = {Diagnostic::Severity::Error, std::move(message), {}, line};
        return false;
    }

    void step() { _line += _text[_position++] == '\n' ? 1 : 0; }

    void skipSeparators() {
        while (_position < _text.size() &&
               (_text[_position] == ';' || spaces.find(_text[_position]) != std::string_view::npos))
            step();
    }

    /// Moves over the line's end if the statement goes on after it.
    bool goesOn(bool inParentheses) {
        const std::size_t next = _text.find_first_not_of(spaces, _position);
        if (next == std::string_view::npos) return false;
        if (!inParentheses && std::string_view("{0123456789-.").find(_text[next]) == std::string_view::npos)
            return false;
        while (_position < next) step();
        return true;
    }

    bool skipHead() {
        Scanner scanner;
        int parentheses = 0;
        while (_position < _text.size()) {
            const char next = _text[_position];
            if (scanner.next(next) == Scanner::Kind::Quoted) {
                if (next == '\n' && !_firstLongQuote) _firstLongQuote = _line;
            } else if (next == '\n') {
                if (goesOn(parentheses > 0)) continue;
                break;
            } else if (next == ';' || next == '{' || next == '}') {
                break;
            } else if (next == '(' || next == ')') {
                parentheses += next == '(' ? 1 : -1;
            }
            step();
        }
        return !scanner.inQuotes() || fail(_line, "a quote is not closed");
    }

    /// Moves to the brace that closes the block, without recursion.
    bool skipBlock() {
        Scanner scanner;
        for (int open = 1; _position < _text.size(); step()) {
            if (scanner.next(_text[_position]) != Scanner::Kind::Code) continue;
            open += _text[_position] == '{' ? 1 : _text[_position] == '}' ? -1 : 0;
            if (open == 0) return true;
        }
        return fail(_line, "a '{' is never closed");
    }

    bool readStatement(Statement& statement, int depth) {
        const std::size_t start = _position;
        statement.line = _line;
        if (!skipHead()) return false;
        const std::string_view head = trimmed(_text.substr(start, _position - start));
        statement.name = head.substr(0, head.find_first_of(" \t\r\n\""));
        statement.arguments = trimmed(head.substr(statement.name.size()));
        statement.hasBlock = _position < _text.size() && _text[_position] == '{';
        if (statement.hasBlock) {
            if (depth == deepestNesting && _deepBlocks == DeepBlocks::Refused)
                return fail(_line,
                            "braces are nested too deeply; allowed: " + std::to_string(deepestNesting) + " levels");
            const std::size_t inside = ++_position;
            statement.blockLine = _line;
            if (depth == deepestNesting ? !skipBlock() : !readList(statement.children, &statement, depth + 1))
                return false;
            statement.block = _text.substr(inside, _position++ - inside);
        }
        statement.whole = _text.substr(start, _position - start);
        return true;
    }

    std::string_view _text;
    std::size_t _position = 0;
    int _line;
    DeepBlocks _deepBlocks;
    std::optional<int> _firstLongQuote;
};

/// Takes a quoted word from the front of `rest`. A backslash that escapes nothing stays, as in a Windows path.
std::string takeQuoted(std::string_view& rest) {
    std::string word;
    std::size_t index = 1;
    for (; index < rest.size() && rest[index] != '"'; ++index) {
        const std::string_view escape = rest[index] == '\\' ? rest.substr(index + 1, 3) : std::string_view();
        unsigned char code = 0;
        if (!escape.empty() && (escape[0] == '"' || escape[0] == '\\')) {
            word += rest[++index];
        } else if (escape.size() == 3 && escape[0] == 'x' &&
                   std::from_chars(&escape[1], escape.data() + 3, code, 16).ptr == escape.data() + 3) {
            word += static_cast<char>(code);
            index += 3;
        } else {
            word += rest[index];
        }
    }
    rest.remove_prefix(std::min(index + 1, rest.size()));
    return word;
}

} // namespace

Scanner::Kind Scanner::next(char character) {
    if (_kind == Kind::Quoted) {
        if (character == '"' && !_escaped) _kind = Kind::Code;
        _escaped = character == '\\' && !_escaped;
        return Kind::Quoted;
    }
    if (character == '\n') _kind = Kind::Code;
    else if (_kind == Kind::Code && character == '#') _kind = Kind::Comment;
    else if (_kind == Kind::Code && character == '"') _kind = Kind::Quoted;
    return _kind;
}

std::string withoutComments(std::string text) {
    Scanner scanner;
    for (char& character : text)
        if (scanner.next(character) == Scanner::Kind::Comment) character = ' ';
    return text;
}

std::string withLineFeeds(std::string text) {
    if (text.find('\r') == std::string::npos) return text;
    Scanner scanner;
    for (std::size_t index = 0; index < text.size(); ++index) {
        if (text[index] == '\r' && !scanner.inQuotes() && text[index + 1] != '\n') text[index] = '\n';
        scanner.next(text[index]);
    }
    return text;
}

std::string withoutBracePadding(std::string_view text) {
    std::string plain;
    plain.reserve(text.size());
    Scanner scanner;
    for (const char each : text)
        if (scanner.next(each == '\r' ? '\n' : each) != Scanner::Kind::Code || each != bracePadding) plain += each;
    return plain;
}

std::string withSpacedBraces(std::string_view text) {
    std::string spaced;
    Scanner scanner;
    const auto pad = [&](std::size_t index) {
        if (index >= text.size() || spaces.find(text[index]) == std::string_view::npos)
            spaced += index >= text.size() || text[index] != '"' ? bracePadding : ' ';
    };
    for (std::size_t index = 0; index < text.size(); ++index) {
        const bool isBrace =
            scanner.next(text[index]) == Scanner::Kind::Code && (text[index] == '{' || text[index] == '}');
        if (isBrace) pad(index - 1);
        spaced += text[index];
        if (isBrace) pad(index + 1);
    }
    return spaced;
}

void explainForeignText(std::string_view text, int firstLine, Diagnostics& diagnostics) {
    if (!hasErrors(diagnostics)) return;
    Scanner scanner;
    int line = firstLine;
    for (std::size_t index = 0; index < text.size(); line += text[index++] == '\n' ? 1 : 0) {
        const std::string_view mark = text.substr(index, 2);
        if (scanner.next(text[index]) != Scanner::Kind::Code) continue;
        // A path may have two slashes within it.
        const bool isComment =
            (mark == "//" || mark == "/*") &&
            (index == 0 || std::string_view(" \t\n;{})\"").find(text[index - 1]) != std::string_view::npos);
        if (!isComment && mark != "\xC2\xA0") continue;
        const std::string cause = isComment
                                      ? cite(mark) + " does not start a comment; use '#'"
                                      : "it has a no-break space, as text pasted from a web page may; use plain spaces";
        const auto isOnLine = [&](const Diagnostic& each) { return each.line == line; };
        diagnostics.erase(std::remove_if(diagnostics.begin(), diagnostics.end(), isOnLine), diagnostics.end());
        diagnostics.insert(diagnostics.begin(), {Diagnostic::Severity::Error, cause, {}, line});
        return;
    }
}

std::optional<std::vector<Statement>> parseStatements(std::string_view text, int firstLine, Diagnostics& diagnostics,
                                                      DeepBlocks deepBlocks) {
    StatementParser parser(text, firstLine, deepBlocks);
    std::vector<Statement> statements;
    if (parser.readList(statements, nullptr, 0)) return statements;
    diagnostics.push_back(parser.error);
    return std::nullopt;
}

std::optional<std::vector<std::string>> splitWords(std::string_view arguments) {
    std::vector<std::string> words;
    for (arguments = trimmed(arguments); !arguments.empty(); arguments = trimmed(arguments)) {
        if (arguments[0] == '"') {
            words.push_back(takeQuoted(arguments));
        } else {
            words.emplace_back(arguments.substr(0, arguments.find_first_of(" \t\r\n\"")));
            arguments.remove_prefix(words.back().size());
        }
        if (!arguments.empty() && spaces.find(arguments[0]) == std::string_view::npos) return std::nullopt;
    }
    return words;
}

std::string quote(std::string_view text) {
    constexpr std::string_view hexadecimal = "0123456789abcdef";
    std::string result = "\"";
    for (const char character : text) {
        const auto code = static_cast<unsigned char>(character);
        if (character == '"' || character == '\\') result += '\\';
        if (code < ' ' || code == 127) result += {'\\', 'x', hexadecimal[code / 16], hexadecimal[code % 16]};
        else result += character;
    }
    return result + '"';
}

} // namespace osgParticleLesson
