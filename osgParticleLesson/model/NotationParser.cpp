#include "base/Text.h"
#include "model/Notation.h"

#include <osgDB/FileNameUtils>

#include <osgParticleLesson/Value.h>

#include <algorithm>
#include <cmath>

namespace osgParticleLesson {
namespace {

/// Reads the grammar in docs/file-format.md. Each function returns false once it has set the error.
class NotationParser {
public:
    explicit NotationParser(std::string_view text) : _rest(text) {}

    const std::string& error() const { return _error; }

    bool readAll(std::vector<Scalar>& numbers) {
        if (_rest.find(',') != std::string_view::npos)
            return fail("a comma is not allowed; write decimals with a point, and put spaces between numbers");
        while (skipSpace()) {
            std::vector<Scalar> term;
            if (!readSource(term) || !readModifiers(term) || !spreadComponents(term)) return false;
            numbers.insert(numbers.end(), term.begin(), term.end());
        }
        return !numbers.empty() || fail("a number is missing");
    }

private:
    bool fail(std::string message) {
        _error = std::move(message);
        return false;
    }

    bool expected(const std::string& what) {
        if (!skipSpace()) return fail("expected " + what + " at the end");
        return fail("expected " + what + ", found " + cite(_rest.substr(0, _rest.find_first_of(" \t\r\n"))));
    }

    /// Skips white space, and returns whether any text is left.
    bool skipSpace() {
        _rest.remove_prefix(std::min(_rest.find_first_not_of(" \t\r\n"), _rest.size()));
        return !_rest.empty();
    }

    bool accept(char symbol) {
        if (!skipSpace() || _rest[0] != symbol) return false;
        _rest.remove_prefix(1);
        return true;
    }

    bool atName() { return skipSpace() && isNameStart(_rest[0]); }

    bool readName(std::string& name) {
        if (!atName()) return expected("a name");
        name = _rest.substr(0, std::find_if_not(_rest.begin(), _rest.end(), isNamePart) - _rest.begin());
        if (_rest.size() > name.size() + 1 && _rest[name.size()] == '.' && isNameStart(_rest[name.size() + 1]))
            name = _rest.substr(0, std::find_if_not(_rest.begin() + name.size() + 1, _rest.end(), isNamePart) -
                                       _rest.begin());
        _rest.remove_prefix(name.size());
        return !namesNonFiniteNumber(name) || fail(cite(name) + " is not a finite number");
    }

    bool readNumber(double& number) {
        skipSpace();
        std::size_t end = 0;
        while (end < _rest.size()) {
            const bool signAllowed = end == 0 || _rest[end - 1] == 'e' || _rest[end - 1] == 'E';
            const char next = _rest[end];
            if (!isNamePart(next) && next != '.' && !(signAllowed && (next == '-' || next == '+'))) break;
            ++end;
        }
        if (end == 0) return expected("a number");
        const std::string_view word = _rest.substr(0, end);
        const std::optional<double> parsed = parseNumber(word);
        if (!parsed) return fail(cite(word) + " is not a finite number");
        _rest.remove_prefix(end);
        if (!_rest.empty() && _rest[0] == '-') return fail("a space is missing after " + cite(word));
        number = *parsed;
        return true;
    }

    bool readSource(std::vector<Scalar>& term) {
        term.resize(1);
        if (!atName()) return readNumber(term[0].low);
        std::string name;
        if (!readName(name)) return false;
        if (!accept('(')) {
            term[0] = Scalar::parameter(name);
            return true;
        }
        if (name == "curve" || name == "gradient") return readCurves(term, name == "curve" ? 1 : 4);
        if (name != "random" && name != "integer")
            return fail(describeUnknown("source", name, {"random", "integer", "curve", "gradient"}));
        term[0].source = name == "random" ? Scalar::Source::Random : Scalar::Source::Integer;
        return readNumber(term[0].low) && readNumber(term[0].high) && (accept(')') || expected("')'"));
    }

    bool readCurves(std::vector<Scalar>& term, std::size_t channels) {
        std::string name;
        if (!atName()) return expected("life, time, speed or a parameter");
        if (!readName(name)) return false;
        const auto* const axis = std::find(axisNames.begin(), axisNames.end(), name);
        term.assign(channels, axis == axisNames.end()
                                  ? Scalar::curveOver(name, {})
                                  : Scalar::curve(static_cast<Scalar::Axis>(axis - axisNames.begin()), {}));
        while (!accept(')')) {
            osg::Vec2d point;
            if (!readNumber(point.x())) return false;
            if (!accept(':')) return expected("':' between a position and its value");
            for (Scalar& channel : term) {
                if (!readNumber(point.y())) return false;
                channel.points.push_back(point);
            }
        }
        return true;
    }

    bool readModifiers(std::vector<Scalar>& term) {
        Scalar& first = term[0];
        for (bool divides = accept('/'); divides || accept('*'); divides = accept('/')) {
            if (!divides && !atName()) {
                double scale = 1.0;
                if (!readNumber(scale)) return false;
                first.scale *= scale;
                if (!std::isfinite(first.scale)) return fail("the product of the factors is not a finite number");
                continue;
            }
            if (!first.factor.empty()) return fail("a number can be multiplied or divided by one parameter only");
            first.divides = divides;
            if (!readName(first.factor)) return false;
        }
        if (isOverParameter(first) && accept('+')) return fail("no parameter can be added to a curve over a parameter");
        if (accept('+') && !readName(first.offset)) return false;
        for (Scalar& channel : term) {
            channel.scale = first.scale;
            channel.factor = first.factor;
            channel.divides = first.divides;
            channel.offset = first.offset;
        }
        return true;
    }

    /// Expands a swizzled term, such as `aim.xyz*2`, into one number for each component.
    bool spreadComponents(std::vector<Scalar>& term) {
        for (std::string Scalar::*const field : {&Scalar::factor, &Scalar::offset}) {
            const std::string name = term[0].*field;
            const std::size_t dot = name.find('.');
            if (dot == std::string::npos || name.size() == dot + 2) continue;
            const std::string letters = name.substr(dot + 1);
            if (letters.find_first_not_of(std::string(vectorComponents).append(colorComponents)) != std::string::npos)
                return fail(cite(name) + " names an unknown component; allowed: x, y, z, r, g, b or a");
            if (term.size() == 1) term.resize(letters.size(), Scalar(term[0]));
            if (term.size() != letters.size())
                return fail(cite(name) + " must have one component here, or " + std::to_string(term.size()));
            for (std::size_t index = 0; index < term.size(); ++index)
                term[index].*field = name.substr(0, dot + 1) + letters[index];
        }
        return true;
    }

    std::string_view _rest;
    std::string _error;
};

} // namespace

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

std::optional<Value> Value::parse(const std::string& notation, std::string* error) {
    NotationParser parser(notation);
    Value value;
    if (parser.readAll(value.numbers)) return value;
    if (error) *error = parser.error();
    return std::nullopt;
}

} // namespace osgParticleLesson
