#include "io/Comments.h"

#include "io/Statements.h"

#include <algorithm>
#include <map>
#include <utility>

namespace osgParticleLesson {
namespace {

bool isOurObject(const Statement& statement) {
    return statement.hasBlock && statement.name.rfind("osgParticleLesson::", 0) == 0;
}

std::vector<const Statement*> childrenOf(const Statement& parent) {
    std::vector<const Statement*> children;
    children.reserve(parent.children.size());
    for (const Statement& child : parent.children) children.push_back(&child);
    return children;
}

void findOurObjects(const std::vector<Statement>& statements, std::vector<const Statement*>& found) {
    for (const Statement& each : statements) {
        if (isOurObject(each)) found.push_back(&each);
        findOurObjects(each.children, found);
    }
}

/// Text without the spaces, quotes and separators that people and the writer place differently.
std::string bare(std::string_view text) {
    std::string letters;
    std::copy_if(text.begin(), text.end(), std::back_inserter(letters),
                 [](char each) { return std::string_view(" \t\r\n\";").find(each) == std::string_view::npos; });
    return letters;
}

/// The key that tells a statement from its siblings of the same kind: a block's name, or a declaration's first word.
std::string labelOf(const Statement& statement) {
    for (const Statement& child : statement.children)
        if (child.name == "Name") return bare(child.arguments);
    return bare(statement.hasBlock ? statement.arguments
                                   : statement.arguments.substr(0, statement.arguments.find_first_of(" \t")));
}

class CommentMover {
public:
    CommentMover(std::string_view old, std::string_view blanked, const std::string& fresh)
        : _old(old), _blanked(blanked), _fresh(fresh) {}

    /// Pairs old statements with new ones of the same name: first those with equal text, then those with equal labels,
    /// and then the rest in order.
    void match(const std::vector<const Statement*>& olds, std::vector<const Statement*> news) {
        for (int round = 0; round < 3; ++round) {
            const auto keyOf = [&](const Statement& each) {
                return std::string(each.name) + ' ' + (round == 0 ? bare(each.whole) : round == 1 ? labelOf(each) : "");
            };
            std::multimap<std::string, const Statement**> free;
            for (const Statement*& each : news)
                if (each) free.emplace(keyOf(*each), &each);
            for (const Statement* each : olds) {
                if (_matches.count(each) > 0) continue;
                const auto [first, last] = free.equal_range(keyOf(*each));
                if (first == last) continue;
                const Statement* const counterpart = _matches[each] = std::exchange(*first->second, nullptr);
                free.erase(first);
                if (hasComments(*each)) match(childrenOf(*each), childrenOf(*counterpart));
            }
        }
    }

    bool hasComments(const Statement& statement) const {
        return _old.substr(startOf(statement), statement.whole.size()) != statement.whole;
    }

    /// Collects the comments within `block`. Those whose statement is gone go above `fallbackLine`.
    void collect(const Statement& block, std::size_t fallbackLine) {
        if (const auto counterpart = _matches.find(&block); counterpart != _matches.end())
            fallbackLine = lineAt(endOf(*counterpart->second) - 1);
        std::size_t position = startOf(block);
        const Statement* before = nullptr;
        const auto collectUpTo = [&](std::size_t end, const Statement* next) {
            for (; position < end; ++position) {
                if (_old[position] == _blanked[position]) continue;
                const std::string_view rest = _old.substr(position, _old.find_first_of("\r\n", position) - position);
                const std::size_t code = _blanked.find_last_not_of(" \t", position);
                const bool trails = code != std::string_view::npos && _blanked[code] != '\n';
                const auto counterpart = _matches.find(!trails ? next : before ? before : &block);
                if (counterpart == _matches.end()) _above[fallbackLine].push_back(rest);
                else if (!trails) _above[lineAt(counterpart->second->whole.data())].push_back(rest);
                else
                    _after[lineAt(before ? endOf(*counterpart->second) - 1 : counterpart->second->whole.data())]
                        .push_back(rest);
                position += rest.size();
            }
        };
        for (const Statement& child : block.children) {
            collectUpTo(startOf(child), &child);
            if (child.hasBlock) {
                if (hasComments(child)) collect(child, fallbackLine);
                position = startOf(child) + child.whole.size();
            }
            before = &child;
        }
        collectUpTo(startOf(block) + block.whole.size(), nullptr);
    }

    /// Returns the line of the closing brace of the statement's counterpart in the fresh text, if it has one.
    std::optional<std::size_t> lastLineOfCounterpart(const Statement& statement) const {
        const auto counterpart = _matches.find(&statement);
        return counterpart == _matches.end() ? std::nullopt : std::optional(lineAt(endOf(*counterpart->second) - 1));
    }

    std::string result() const {
        if (_above.empty() && _after.empty()) return _fresh;
        std::string text;
        for (std::size_t start = 0; start < _fresh.size();) {
            const std::size_t end = std::min(_fresh.find('\n', start), _fresh.size());
            const std::size_t code = std::min(_fresh.find_first_not_of(' ', start), end);
            if (const auto above = _above.find(start); above != _above.end())
                for (const std::string_view comment : above->second)
                    text.append(code - start + (_fresh[code] == '}' ? 2 : 0), ' ').append(comment) += '\n';
            text.append(_fresh, start, end - start);
            text.erase(text.find_last_not_of(' ') + 1);
            if (const auto after = _after.find(start); after != _after.end())
                for (const std::string_view comment : after->second) text.append("  ").append(comment);
            text += '\n';
            start = end + 1;
        }
        return text;
    }

private:
    std::size_t startOf(const Statement& old) const { return old.whole.data() - _blanked.data(); }
    static const char* endOf(const Statement& statement) {
        return statement.whole.data() + statement.whole.find_last_not_of(" \r\n") + 1;
    }

    /// Identifies a line of the fresh text by the offset at which it starts.
    std::size_t lineAt(const char* place) const { return _fresh.rfind('\n', place - _fresh.data()) + 1; }

    std::string_view _old;
    std::string_view _blanked;
    const std::string& _fresh;
    std::map<const Statement*, const Statement*> _matches;
    std::map<std::size_t, std::vector<std::string_view>> _above;
    std::map<std::size_t, std::vector<std::string_view>> _after;
};

} // namespace

std::string withCommentsOf(std::string old, const std::string& fresh) {
    old = withLineFeeds(std::move(old));
    const std::string blanked = withoutComments(old);
    Diagnostics ignored;
    const std::optional<std::vector<Statement>> olds = parseStatements(blanked, 1, ignored);
    const std::optional<std::vector<Statement>> news = parseStatements(fresh, 1, ignored);
    if (!olds || !news) return fresh;

    std::vector<const Statement*> oldObjects;
    std::vector<const Statement*> newObjects;
    findOurObjects(*olds, oldObjects);
    findOurObjects(*news, newObjects);
    CommentMover mover(old, blanked, fresh);
    mover.match(oldObjects, newObjects);

    // A nested object is collected with its outer object, so it is skipped here.
    const char* done = nullptr;
    for (const Statement* object : oldObjects) {
        const std::optional<std::size_t> last = mover.lastLineOfCounterpart(*object);
        if (!last || (done && object->whole.data() < done)) continue;
        mover.collect(*object, *last);
        done = object->whole.data() + object->whole.size();
    }
    return mover.result();
}

} // namespace osgParticleLesson
