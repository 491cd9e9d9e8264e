#include "script/Statement.h"

#include "common/Text.h"

#include <utility>

namespace osgParticleLesson::importers {

namespace {

constexpr std::string_view typedBlocks = "emitter affector observer handler renderer behaviour extern";
constexpr std::string_view plainBlocks = "technique pass texture_unit";
constexpr std::string_view topBlocks =
    "particle_system system material alias compositor overlay font vertex_program fragment_program geometry_program "
    "compute_program shared_params sampler technique pass texture_unit emitter affector";

bool startsWithLetter(const Word& word) {
    return !word.isQuoted &&
           ((word.text[0] >= 'a' && word.text[0] <= 'z') || (word.text[0] >= 'A' && word.text[0] <= 'Z'));
}

bool isBlendFactor(std::string_view word) {
    return isAmong(word, "one zero") || isAmong(word.substr(0, 4), "one_ src_ dest");
}

/// Adds a word to a block's header: to its values before a colon, and to its parents after one. A colon in quotes does
/// not count.
void addToHeader(Statement& block, const Word& word, bool& isParent) {
    const std::size_t colon = word.isQuoted ? std::string_view::npos : word.text.find(':');
    if (const std::string_view before = word.text.substr(0, colon); !before.empty())
        (isParent ? block.parents : block.values).emplace_back(before);
    if (colon == std::string_view::npos) return;
    isParent = true;
    if (colon + 1 < word.text.size()) block.parents.emplace_back(word.text.substr(colon + 1));
}

class Parser {
public:
    Parser(std::vector<Word> words, Place file, Report& report)
        : _words(std::move(words)), _file(std::move(file)), _report(report) {}

    std::vector<Statement> parseFile() {
        std::vector<Statement> statements;
        while (_next < _words.size()) {
            if (_words[_next].is("}")) {
                _report.warn(placeOf(_next++), "this '}' closes nothing, and is skipped");
                continue;
            }
            const bool isAbstract = _words[_next].is("abstract") && isValue(_next + 1, _next);
            _next += isAbstract ? 1 : 0;
            const std::size_t first = _next;
            const std::size_t most = _words[first].is("import") ? 4 : _words[first].is("set") ? 3 : _words.size();
            std::size_t end = first;
            while (end - first < most && isValue(end, first)) ++end;
            const bool isBare =
                opensAt(end) && (end == first || _words[first].isQuoted || !isAmong(_words[first].text, topBlocks));
            _isCutShort = false;
            Statement statement = take(end, isBare ? "particle_system" : "", 1);
            statement.isAbstract = isAbstract;
            if (statement.isBlock || isAmong(statement.keyword, "import set"))
                statements.push_back(std::move(statement));
            else _report.warn(statement.place, cite(statement.keyword) + " is outside every block, and is skipped");
        }
        return statements;
    }

private:
    Place placeOf(std::size_t index) const { return {_file.file, _words[index].line}; }
    bool opensAt(std::size_t index) const { return index < _words.size() && _words[index].is("{"); }
    bool isValue(std::size_t index, std::size_t first) const {
        return index < _words.size() && _words[index].line == _words[first].line && !_words[index].isBrace();
    }

    /// Returns the index after the header of a known block that starts at `first`, or `first` if none starts there.
    std::size_t endOfHeader(std::size_t first) const {
        constexpr std::size_t longest = 8;
        const bool isTyped = isAmong(_words[first].text, typedBlocks);
        if (!isTyped && !isAmong(_words[first].text, plainBlocks)) return first;
        std::size_t end = first + 1;
        for (; end - first < longest && isValue(end, first); ++end)
            if (end > first + 1 && isAmong(_words[end].text, typedBlocks)) return first;
        return opensAt(end) ? end : first;
    }

    /// Returns the index after the property that starts at `first`. A line may hold several properties: once this one
    /// has its values, a word that starts with a letter and is not the last begins the next.
    std::size_t endOfProperty(std::size_t first) const {
        const std::size_t words = _words[first].is("enable_component")                         ? 3
                                  : isAmong(_words[first].text, "emits set set_texture_alias") ? 2
                                                                                               : 1;
        std::size_t end = first + 1;
        for (; isValue(end, first); ++end)
            if (end - first > words && startsWithLetter(_words[end]) && (isValue(end + 1, first) || opensAt(end + 1)) &&
                !(_words[first].is("scene_blend") && end == first + 2 && isBlendFactor(_words[end].text)))
                break;
        return end;
    }

    /// Parses the words up to `end` as a statement, with its block if it has one. `keyword` is used for a block that is
    /// written without one.
    Statement take(std::size_t end, const std::string& keyword, int depth) {
        Statement statement;
        statement.place = placeOf(_next);
        statement.isBlock = opensAt(end);
        statement.keyword = !keyword.empty() || _next == end ? keyword : std::string(_words[_next++].text);
        for (bool isParent = false; _next < end; ++_next) {
            if (statement.isBlock) addToHeader(statement, _words[_next], isParent);
            else statement.values.emplace_back(_words[_next].text);
        }
        if (statement.isBlock) readBlock(statement, depth);
        return statement;
    }

    void readBlock(Statement& block, int depth) {
        if (depth > deepestNesting)
            throw Refusal(block.place,
                          "blocks are nested too deeply; allowed: " + std::to_string(deepestNesting) + " levels");
        for (++_next; _next < _words.size() && !_words[_next].is("}") && !startsSystem();) {
            const std::size_t header = opensAt(_next) ? _next : endOfHeader(_next);
            block.children.push_back(
                take(header > _next || opensAt(_next) ? header : endOfProperty(_next), "", depth + 1));
        }
        if (_next < _words.size() && _words[_next].is("}")) ++_next;
        else if (!std::exchange(_isCutShort, true))
            _report.warn(block.place, "a '}' is missing, so " + cite(block.keyword) + " is taken to end " +
                                          (_next < _words.size() ? "at the next system" : "with the file"));
    }

    bool startsSystem() const {
        return _words[_next].is("particle_system") || (_words[_next].is("system") && opensAt(_next + 2));
    }

    std::vector<Word> _words;
    Place _file;
    Report& _report;
    std::size_t _next = 0;
    bool _isCutShort = false;
};

} // namespace

std::string Statement::joined() const {
    std::string text;
    for (const std::string& each : values) text += (text.empty() ? "" : " ") + each;
    return text;
}

std::string Statement::name() const { return isAmong(keyword, typedBlocks) ? value(1) : joined(); }

std::vector<Statement> parseScript(std::string_view text, const Place& file, Report& report) {
    return Parser(splitIntoWords(text, file, report), file, report).parseFile();
}

} // namespace osgParticleLesson::importers
