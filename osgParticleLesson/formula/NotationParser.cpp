#include "base/Text.h"
#include "formula/Functions.h"
#include "formula/Names.h"
#include "formula/Notation.h"

#include <osgDB/FileNameUtils>

#include <algorithm>
#include <utility>

namespace osgParticleLesson {
namespace {

/// A parser by precedence climbing. Its functions throw a NotationError.
class NotationParser {
public:
    explicit NotationParser(std::string_view text) : _text(text) {}

    std::vector<Scalar> readAll() {
        constexpr std::size_t mostNumbers = 1024;
        std::vector<Scalar> numbers;
        while (skipSpace()) {
            if (numbers.size() >= mostNumbers)
                fail("there are too many numbers; allowed: " + std::to_string(mostNumbers));
            _terms = 0;
            for (Scalar& each : readItem()) numbers.push_back(std::move(each));
        }
        if (numbers.empty()) fail("a number is missing");
        return numbers;
    }

private:
    /// One number, or one for each component of a gradient or of a name such as `aim.xyz`.
    using Components = std::vector<Scalar>;

    [[noreturn]] void fail(std::string why, std::optional<std::size_t> offset = {}) const {
        throw NotationError{std::move(why), offset.value_or(_position)};
    }

    [[noreturn]] void failToFind(const std::string& what) {
        if (!skipSpace()) fail("expected " + what + " at the end");
        if (at(0) == ',')
            fail("a comma is not allowed here; write decimals with a point, and put spaces between numbers");
        fail("expected " + what + ", found " +
             cite(_text.substr(_position, _text.find_first_of(spaces, _position) - _position)));
    }

    char at(std::ptrdiff_t ahead) const {
        const std::size_t index = _position + ahead;
        return index < _text.size() ? _text[index] : ' ';
    }

    static bool isSpace(char letter) { return spaces.find(letter) != std::string_view::npos; }
    static bool isDigit(char letter) { return (letter >= '0' && letter <= '9') || letter == '.'; }

    /// Returns whether any text is left.
    bool skipSpace() {
        _position = std::min(_text.find_first_not_of(spaces, _position), _text.size());
        return _position < _text.size();
    }

    bool accept(char symbol) {
        const bool isNext = skipSpace() && at(0) == symbol;
        _position += isNext ? 1 : 0;
        return isNext;
    }

    void expect(char symbol, const std::string& what) {
        if (!accept(symbol)) failToFind(what);
    }

    /// Between points a comma is as good as a space, unless it may be a decimal one.
    void skipComma() {
        if (skipSpace() && !(isDigit(at(-1)) && isDigit(at(1)))) accept(',');
    }

    void countTerm() {
        if (++_terms > Scalar::mostTerms)
            fail("the formula is too long; allowed: " + std::to_string(Scalar::mostTerms) + " terms");
    }

    std::string readName() {
        const std::size_t start = _position;
        while (isNamePart(at(0)) || (at(0) == '.' && isNameStart(at(1)))) ++_position;
        std::string name(_text.substr(start, _position - start));
        if (namesNonFiniteNumber(name)) fail(cite(name) + " is not a finite number", start);
        return name;
    }

    double readNumber() {
        skipSpace();
        const std::size_t start = _position;
        const auto isSign = [&] {
            return (at(0) == '-' || at(0) == '+') && (_position == start || at(-1) == 'e' || at(-1) == 'E');
        };
        while (isNamePart(at(0)) || at(0) == '.' || isSign()) ++_position;
        if (_position == start) failToFind("a number");
        const std::string_view word = _text.substr(start, _position - start);
        const std::optional<double> number = parseNumber(word);
        if (!number) fail(cite(word) + " is not a finite number", start);
        return *number;
    }

    /// Calls `make` with the arguments of each component in turn. An argument with one stands for all.
    template <typename Make>
    Components broadcast(std::vector<Components> arguments, std::size_t offset, const Make& make) {
        countTerm();
        std::size_t count = 1;
        for (const Components& each : arguments) {
            if (count > 1 && each.size() > 1 && each.size() != count)
                fail("one part has " + std::to_string(count) + " components, and another " +
                         std::to_string(each.size()),
                     offset);
            count = std::max(count, each.size());
        }
        Components result;
        for (std::size_t index = 0; index < count; ++index) {
            std::vector<Scalar> own;
            own.reserve(arguments.size());
            for (Components& each : arguments) own.push_back(each.size() == count ? std::move(each[index]) : each[0]);
            result.push_back(make(index, std::move(own)));
        }
        return result;
    }

    template <typename... Argument> Components operate(std::string_view name, std::size_t offset, Argument... given) {
        std::vector<Components> arguments;
        (arguments.push_back(std::move(given)), ...);
        return call(std::string(name), std::move(arguments), offset);
    }

    Components call(const std::string& name, std::vector<Components> arguments, std::size_t offset) {
        return broadcast(std::move(arguments), offset,
                         [&](std::size_t, std::vector<Scalar> own) { return Scalar::function(name, std::move(own)); });
    }

    /// One of a list, in which spaces part the numbers.
    Components readItem() {
        const bool wasInList = std::exchange(_isInList, true);
        Components item = readChoice();
        _isInList = wasInList;
        if (at(0) == '(' && !isSpace(at(-1))) fail("an operator or a space is missing before '('");
        return item;
    }

    Components readChoice() {
        Components condition = readBinary(0);
        const std::size_t offset = _position;
        if (!accept('?')) return condition;
        countTerm();
        Components yes = readChoice();
        expect(':', "':' and the value for when the condition does not hold");
        return operate("if", offset, std::move(condition), std::move(yes), readChoice());
    }

    /// In a list, a sign starts the next number if it has a space before it and none after.
    const BinaryOperator* peekOperator() {
        skipSpace();
        if (_isInList && isSpace(at(-1)) && (at(0) == '-' ? !isSpace(at(1)) : at(0) == '+' && isDigit(at(1))))
            return nullptr;
        for (const BinaryOperator& each : binaryOperators)
            if (_text.substr(_position, each.name.size()) == each.name) return &each;
        return nullptr;
    }

    Components readBinary(int leastPrecedence) {
        constexpr int deepest = 64;
        if (++_depth > deepest)
            fail("the formula is nested too deeply; allowed: " + std::to_string(deepest) + " levels");
        Components left = readOperand();
        for (const BinaryOperator* next = peekOperator(); next && next->precedence >= leastPrecedence;
             next = peekOperator()) {
            const std::size_t offset = std::exchange(_position, _position + next->name.size());
            left = operate(next->name, offset, std::move(left),
                           readBinary(std::min(next->precedence + 1, unaryPrecedence)));
        }
        --_depth;
        return left;
    }

    Components readOperand() {
        if (!skipSpace()) failToFind("a number");
        const std::size_t start = _position;
        if (accept('+')) return readBinary(unaryPrecedence);
        if (accept('!')) return operate("!", start, readBinary(unaryPrecedence));
        if (accept('-')) {
            Components negated = readBinary(unaryPrecedence);
            if (negated.size() == 1 && negated[0].isConstant()) return {-negated[0].low};
            return operate("-", start, std::move(negated));
        }
        if (accept('(')) {
            const bool wasInList = std::exchange(_isInList, false);
            Components inner = readChoice();
            _isInList = wasInList;
            expect(')', "an operator or ')'");
            return inner;
        }
        countTerm();
        if (!isNameStart(at(0))) return {readNumber()};
        const std::string name = readName();
        const bool isFunction = std::count(functionNames().begin(), functionNames().end(), name) > 0;
        if (!((isFunction || at(0) == '(') && accept('('))) return spreadComponents(name);
        --_terms;
        if (name == "curve" || name == "gradient") return readCurves(name == "curve" ? 1 : 4, start);
        if (!isFunction) fail(checkCall(name, 0), start);
        std::vector<Components> arguments = readArguments();
        if (const std::string why = checkCall(name, arguments.size()); !why.empty()) fail(why, start);
        return call(name, std::move(arguments), start);
    }

    /// A comma between digits is taken for a decimal one only if spaces alone part other arguments.
    std::vector<Components> readArguments() {
        std::vector<Components> arguments;
        std::optional<std::size_t> betweenDigits;
        bool usesSpaces = false;
        while (!accept(')')) {
            if (!skipSpace()) failToFind("a number or ')'");
            arguments.push_back(readItem());
            if (at(0) == ',' && isDigit(at(-1)) && isDigit(at(1))) betweenDigits = _position;
            usesSpaces = (!accept(',') && at(0) != ')') || usesSpaces;
        }
        if (!betweenDigits || !usesSpaces) return arguments;
        _position = *betweenDigits;
        failToFind("a number");
    }

    Components readAxis() {
        skipSpace();
        const std::size_t start = _position;
        Components axis = readItem();
        if (accept(':')) fail("a curve starts with what it runs over, such as life, time, speed or a parameter", start);
        const auto* const plain = std::find(axisNames.begin(), axisNames.end(), axis[0].name);
        if (plain == axisNames.end() || !isNameStart(_text[start])) return axis;
        return {axisOf(Scalar::curve(static_cast<Scalar::Axis>(plain - axisNames.begin()), {}))};
    }

    Components readCurves(std::size_t channels, std::size_t start) {
        std::vector<Components> parts{readAxis()};
        Scalar like;
        skipComma();
        if (isNameStart(at(0))) {
            const std::size_t word = _position;
            if (readName() != "smooth") fail("expected 'smooth' or a point's position, which is a plain number", word);
            like.isSmooth = true;
        }
        for (skipComma(); !accept(')'); skipComma()) {
            if (like.points.size() == mostPointsRead)
                fail("a curve needs 1 to " + std::to_string(Scalar::mostPoints) + " points");
            like.points.emplace_back(readNumber(), 0.0);
            expect(':', "':' between a position and its value");
            parts.push_back(readPointValue(channels));
        }
        if (channels > 1 && like.points.empty()) parts[0].resize(channels, Scalar(parts[0][0]));
        return broadcast(std::move(parts), start, [&](std::size_t, std::vector<Scalar> own) {
            return makeCurve(like, own[0], {own.begin() + 1, own.end()});
        });
    }

    Components readPointValue(std::size_t channels) {
        Components value;
        const std::size_t start = _position;
        while (value.size() < channels) {
            const std::size_t before = _terms;
            for (Scalar& each : readItem()) value.push_back(std::move(each));
            if (value.back().isConstant()) _terms = before;
            if (at(0) == ':')
                fail("a point needs " + std::to_string(channels) + (channels > 1 ? " numbers" : " number") +
                         " before the next position",
                     start);
        }
        if (channels > 1 && value.size() > channels) fail("a gradient's point needs 4 numbers", start);
        return value;
    }

    /// Expands a swizzled name, such as `aim.xyz`, into one for each component.
    static Components spreadComponents(const std::string& name) {
        const std::size_t dot = name.rfind('.');
        const std::string stem = name.substr(0, dot + 1);
        const std::string letters = name.substr(stem.size());
        const std::string allowed = std::string(vectorComponents).append(colorComponents);
        if (stem.empty() || (stem == parentPrefix && !isWholeSwizzle(letters)) || letters.size() > 4 ||
            letters.find_first_not_of(allowed) != std::string::npos)
            return {Scalar::parameter(name)};
        Components components;
        for (const char letter : letters) components.push_back(Scalar::parameter(stem + letter));
        return components;
    }

    static constexpr std::string_view spaces = " \t\r\n";

    /// Validation refuses far fewer, but a file keeps what it refuses.
    static constexpr std::size_t mostPointsRead = 4096;

    std::string_view _text;
    std::size_t _position = 0;
    std::size_t _terms = 0;
    int _depth = 0;
    bool _isInList = true;
};

} // namespace

std::size_t findWord(std::string_view text, const std::string& word) {
    for (std::size_t at = text.find(word); !word.empty() && at != std::string_view::npos; at = text.find(word, at + 1))
        if ((at == 0 || !isNamePart(text[at - 1])) &&
            (at + word.size() == text.size() || !isNamePart(text[at + word.size()])))
            return at;
    return 0;
}

bool namesNonFiniteNumber(std::string_view word) {
    const std::string lower = osgDB::convertToLowerCase(std::string(word));
    return lower == "nan" || lower == "inf" || lower == "infinity";
}

bool isParameterName(std::string_view text) {
    const std::size_t dot = text.find('.');
    const auto isAmong = [&](std::string_view letters) { return letters.find(text.back()) != std::string_view::npos; };
    return isName(text.substr(0, dot)) &&
           (dot == std::string_view::npos ||
            (text.size() == dot + 2 && (isAmong(vectorComponents) || isAmong(colorComponents))));
}

std::optional<Value> parseNotation(std::string_view text, NotationError& error) {
    try {
        return Value(NotationParser(text).readAll());
    } catch (const NotationError& thrown) {
        error = thrown;
        return std::nullopt;
    }
}

std::optional<Value> Value::parse(const std::string& notation, std::string* error) {
    NotationError found;
    std::optional<Value> value = parseNotation(notation, found);
    if (!value && error) *error = found.why + " (column " + std::to_string(found.offset + 1) + ")";
    return value;
}

} // namespace osgParticleLesson
