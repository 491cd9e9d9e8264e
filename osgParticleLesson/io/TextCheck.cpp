#include "io/TextCheck.h"

#include "base/Text.h"
#include "io/Statements.h"

#include <osgDB/ObjectWrapper>
#include <osgDB/Registry>

#include <algorithm>
#include <set>

namespace osgParticleLesson {
namespace {

using Severity = Diagnostic::Severity;

constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
constexpr std::string_view stockReaderFails = ", so osgDB's own reader and osgviewer cannot open this file";

bool startsWith(std::string_view text, std::string_view start) { return text.substr(0, start.size()) == start; }

bool isSpace(char character) { return character == ' ' || (character >= '\t' && character <= '\r'); }

/// Classes whose bodies we read ourselves.
bool hasOurBody(std::string_view name) {
    constexpr std::string_view library = "osgParticleLesson::";
    osgDB::ObjectWrapper* const wrapper =
        startsWith(name, library)
            ? osgDB::Registry::instance()->getObjectWrapperManager()->findWrapper(std::string(name))
            : nullptr;
    return wrapper && wrapper->getSerializer("Body");
}

/// Returns the header's length, and counts its lines in `line`.
std::optional<std::size_t> measureHeader(std::string_view text, int& line, Diagnostics& diagnostics) {
    std::size_t length = 0;
    for (const std::string_view wanted : {"#Ascii Object", "#Version 161", "#Generator OpenSceneGraph 3.6.5"}) {
        for (; length < text.size() && isSpace(text[length]); ++length) line += text[length] == '\n' ? 1 : 0;
        const std::size_t end = std::min(text.find('\n', length), text.size());
        const std::vector<std::string> words =
            splitWords(text.substr(length, end - length)).value_or(std::vector<std::string>());
        const std::vector<std::string> expected = splitWords(wanted).value_or(std::vector<std::string>());
        if (words.size() != expected.size() || words[0] != expected[0]) {
            diagnostics.push_back(
                {Severity::Error, "this line of an .osgt file must be like " + cite(wanted), {}, line});
            return std::nullopt;
        }
        length = std::min(end + 1, text.size());
        ++line;
    }
    return length;
}

class StructureCheck {
public:
    StructureCheck(std::string_view original, std::string_view clean, Diagnostics& diagnostics)
        : _original(original), _clean(clean), _diagnostics(diagnostics) {}

    void checkRoot(const std::vector<Statement>& roots, int firstLine) {
        if (roots.empty() || !roots[0].hasBlock)
            return fail(roots.empty() ? firstLine : roots[0].line,
                        "expected an object such as 'osgParticleLesson::Effect {'");
        if (roots.size() > 1)
            return fail(roots[1].line, "a file holds one object, and " + cite(roots[1].name) + " stands after its end");
        if (!isObject(roots[0])) return fail(roots[0].line, cite(roots[0].name) + " is not the name of a class");
        checkNoComment(_clean.data(), roots[0].whole.data(), roots[0].line);
        check(roots[0], false);
    }

private:
    static bool isObject(const Statement& statement) {
        return statement.hasBlock && statement.name.find("::") != std::string_view::npos;
    }

    void fail(int line, std::string message) {
        _diagnostics.push_back({Severity::Error, std::move(message), {}, line});
    }

    void warnOnce(int line, const std::string& what) {
        if (_warned.insert(what).second)
            _diagnostics.push_back({Severity::Warning, what + std::string(stockReaderFails), {}, line});
    }

    void checkNoComment(const char* from, const char* to, int line) {
        const auto start = static_cast<std::size_t>(from - _clean.data());
        const auto length = static_cast<std::size_t>(to - from);
        if (_original.substr(start, length) != _clean.substr(start, length))
            warnOnce(line, "a comment near here is not after the UniqueID of an osgParticleLesson object");
    }

    /// A count larger than the file makes osgDB loop or allocate without end.
    void checkCount(const Statement& statement) {
        // The control points of an animation path start with a time.
        if (statement.name == "Time") return;
        const std::string_view last = statement.arguments.substr(statement.arguments.find_last_of(" \t") + 1);
        const std::optional<double> count = parseNumber(last);
        if (count && (*count < 0.0 || *count > static_cast<double>(_clean.size())))
            fail(statement.line,
                 std::string(statement.name) + ": the count " + cite(last) + " is more than the file can hold");
        else if (count && (statement.name == "Children" || statement.name == "Descriptions") &&
                 *count != static_cast<double>(statement.children.size()))
            fail(statement.line, std::string(statement.name) + ": the count is " + cite(last) + ", but there are " +
                                     std::to_string(statement.children.size()));
    }

    /// Checks the stock OSG fields that people edit, since osgDB accepts any text for them.
    void checkStockValues(const Statement& object) {
        for (const Statement& field : object.children) {
            const std::vector<std::string> words =
                splitWords(field.hasBlock ? field.block : field.arguments).value_or(std::vector<std::string>());
            const std::string word = words.size() == 1 ? words[0] : "";
            const auto expect = [&](std::string_view name, bool holds, const char* allowed) {
                if (field.name == name && !holds) fail(field.line, std::string(name) + ": it takes " + allowed);
            };
            const bool endsLine = field.whole.data()[field.whole.size()] != ';';
            if (!endsLine && !hasOurBody(object.name)) warnOnce(field.line, "a ';' stands outside our own objects");
            expect("Name", !field.hasBlock && words.size() == 1 && (endsLine || startsWith(field.arguments, "\"")),
                   "text in double quotes");
            expect("CullingActive", word == "TRUE" || word == "FALSE", "TRUE or FALSE");
            expect("NodeMask",
                   !word.empty() && word[0] >= '0' && word[0] <= '9' &&
                       word.find_first_not_of("0123456789abcdefABCDEFx") == std::string::npos,
                   "a number such as 0xffffffff");
            expect("Matrix",
                   words.size() == 16 && std::all_of(words.begin(), words.end(),
                                                     [](const std::string& each) { return parseNumber(each); }),
                   "16 finite numbers");
        }
    }

    /// Warns of a node's field that is misspelt or out of order, since osgDB silently skips it and all later fields.
    void checkNodeFields(const Statement& object, osgDB::ObjectWrapper& wrapper) {
        std::vector<std::string> names;
        bool isNode = false;
        for (const osgDB::ObjectWrapperAssociate& associate : wrapper.getAssociates()) {
            isNode = isNode || associate._name == "osg::Node";
            if (const osgDB::ObjectWrapper* base =
                    osgDB::Registry::instance()->getObjectWrapperManager()->findWrapper(associate._name))
                for (const osg::ref_ptr<osgDB::BaseSerializer>& field : base->getSerializerList())
                    names.push_back(field->getName());
        }
        auto next = names.begin();
        for (auto field = object.children.begin() + 1; isNode && field != object.children.end(); ++field) {
            const auto found = std::find(next, names.end(), field->name);
            if (found == names.end()) {
                const bool known = std::find(names.begin(), names.end(), field->name) != names.end();
                const std::string why = known ? cite(field->name) + " must come before " + cite(*next)
                                              : describeUnknown("field", field->name, names);
                _diagnostics.push_back({Severity::Warning,
                                        std::string(object.name) + " may lose its fields from here on: " + why,
                                        {},
                                        field->line});
                return;
            }
            next = found;
        }
    }

    /// Checks an object's class, id and fields, and returns its id.
    std::string_view checkObject(const Statement& object, bool inOurs) {
        osgDB::ObjectWrapper* wrapper =
            osgDB::Registry::instance()->getObjectWrapperManager()->findWrapper(std::string(object.name));
        if (!wrapper) fail(object.line, "unknown class " + cite(object.name) + "; no osgDB plugin reads it");
        if (object.children.empty() || object.children[0].name != "UniqueID" ||
            !parseNumber(object.children[0].arguments)) {
            fail(object.line, cite(object.name) + " must start with a line such as 'UniqueID 1'");
            return {};
        }
        const Statement& id = object.children[0];
        // osgDB reads up to the first space after the number, and only then hands over to us.
        const char* end = id.arguments.data() + id.arguments.size();
        if (*end == ';') ++end;
        if (!inOurs) checkNoComment(object.whole.data(), end + 1, id.line);
        if (!isSpace(*end) && !inOurs) warnOnce(id.line, "there is no space after a UniqueID");
        const bool isNew = _ids.insert(id.arguments).second;
        if (std::find(_ancestors.begin(), _ancestors.end(), id.arguments) != _ancestors.end())
            fail(id.line, "UniqueID " + cite(id.arguments) + " is that of an object which holds this one");
        else if (!isNew && object.children.size() > 1)
            fail(id.line,
                 "UniqueID " + cite(id.arguments) + " is used twice; an object with fields of its own needs a new one");
        checkStockValues(object);
        if (wrapper && !hasOurBody(object.name)) checkNodeFields(object, *wrapper);
        return id.arguments;
    }

    /// osgDB splits words only at spaces. We find the brace that ends one of our objects ourselves.
    void checkSpacesAtBraces(const Statement& statement) {
        const char* const opening = statement.block.data() - 1;
        const char* const closing = statement.block.data() + statement.block.size();
        if (!isSpace(opening[-1])) warnOnce(statement.line, "there is no space before a '{'");
        if (!isSpace(opening[1])) warnOnce(statement.line, "there is no space after a '{'");
        if (!hasOurBody(statement.name) && (!isSpace(closing[-1]) || !isSpace(closing[1])))
            warnOnce(statement.blockLine + static_cast<int>(std::count(opening, closing, '\n')),
                     "there is no space beside a '}'");
    }

    /// `inOurs` tells whether the statement lies within a body that we read ourselves.
    void check(const Statement& statement, bool inOurs) {
        if (!statement.hasBlock) {
            if (!inOurs && statement.whole.size() > 1)
                checkNoComment(statement.whole.data(), &statement.whole.back(), statement.line);
            return;
        }
        checkCount(statement);
        if (!inOurs) checkSpacesAtBraces(statement);
        if (isObject(statement)) _ancestors.push_back(checkObject(statement, inOurs));
        inOurs = inOurs || hasOurBody(statement.name);
        const char* from = statement.block.data();
        for (const Statement& child : statement.children) {
            if (!inOurs) checkNoComment(from, child.whole.data(), child.line);
            check(child, inOurs);
            from = child.whole.data() + child.whole.size();
        }
        if (!inOurs) checkNoComment(from, statement.block.data() + statement.block.size(), statement.line);
        if (isObject(statement)) _ancestors.pop_back();
    }

    std::string_view _original;
    std::string_view _clean;
    Diagnostics& _diagnostics;
    std::set<std::string_view> _ids;
    std::vector<std::string_view> _ancestors;
    std::set<std::string> _warned;
};

} // namespace

std::string findEncodingProblem(std::string_view bytes, bool isXml) {
    // The first character is ASCII, so in UTF-16 or UTF-32 it has a zero byte.
    if (bytes.substr(0, 4).find('\0') != std::string_view::npos)
        return "it is UTF-16 or UTF-32 text, or not text at all; save it as UTF-8";
    if (!isXml) return {};
    if (startsWith(bytes, byteOrderMark)) return "it starts with a byte-order mark, which osgDB cannot read in .osgx";
    if (!bytes.empty() && isSpace(bytes[0])) return "it starts with a blank line or a space; '<?xml' must come first";
    if (startsWith(bytes, "<?xml") && bytes.find('\n') > bytes.find('<', 1))
        return "its first line does not end with a line feed after '<?xml ... ?>'";
    return {};
}

std::optional<std::string> checkText(std::string text, Diagnostics& diagnostics) {
    text = withLineFeeds(std::move(text));
    if (startsWith(text, byteOrderMark)) {
        text.erase(0, byteOrderMark.size());
        diagnostics.push_back(
            {Severity::Warning, "it starts with a byte-order mark" + std::string(stockReaderFails), {}, 1});
    }
    int line = 1;
    const std::optional<std::size_t> headerLength = measureHeader(text, line, diagnostics);
    if (!headerLength) return std::nullopt;
    // The spaces let a check look at the characters beside any brace.
    const std::string original = " " + text.substr(*headerLength) + " ";
    const std::string clean = withoutComments(original);
    if (const std::optional<std::vector<Statement>> roots = parseStatements(clean, line, diagnostics))
        StructureCheck(original, clean, diagnostics).checkRoot(*roots, line);
    explainForeignText(clean, line, diagnostics);
    if (hasErrors(diagnostics)) return std::nullopt;
    return text.substr(0, *headerLength) + withSpacedBraces(clean);
}

} // namespace osgParticleLesson
