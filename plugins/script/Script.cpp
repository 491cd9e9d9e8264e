#include "script/Script.h"

#include "common/Text.h"
#include "script/Encodings.h"

#include <algorithm>
#include <sstream>
#include <utility>

#include <osgDB/FileNameUtils>

namespace osgParticleLesson::importers {

namespace {

/// Resolving may copy about `leastEffort` bytes, plus `effortPerByte` for each byte of the files.
constexpr std::size_t leastEffort = 100000000;
constexpr std::size_t effortPerByte = 40;

bool matchesPattern(std::string_view name, std::string_view pattern) {
    const std::size_t star = pattern.find('*');
    if (star == std::string_view::npos) return name == pattern;
    if (name.substr(0, star) != pattern.substr(0, star)) return false;
    name.remove_prefix(star);
    pattern.remove_prefix(star + 1);
    for (std::size_t next = 0; (next = pattern.find('*')) != std::string_view::npos; pattern.remove_prefix(next + 1)) {
        const std::size_t found = name.find(pattern.substr(0, next));
        if (found == std::string_view::npos) return false;
        name.remove_prefix(found + next);
    }
    return name.size() >= pattern.size() && name.substr(name.size() - pattern.size()) == pattern;
}

std::size_t weightOf(const Statement& statement) {
    std::size_t weight = sizeof statement + statement.keyword.size();
    for (const std::string& value : statement.values) weight += sizeof(std::string) + value.size();
    for (const Statement& child : statement.children) weight += weightOf(child);
    return weight;
}

} // namespace

Script::Script(std::string_view text, const Place& file, FileFinder& finder, Report& report)
    : _finder(finder), _report(report), _effortLeft(leastEffort) {
    std::vector<std::string> importing;
    add(text, file, importing);
}

void Script::add(std::string_view text, const Place& file, std::vector<std::string>& importing) {
    _effortLeft += effortPerByte * text.size();
    const std::vector<Statement>& statements = _files.emplace_back(parseScript(text, file, _report));
    for (const Statement& statement : statements) {
        if (statement.isBlock) _blocks.emplace(statement.joined(), &statement);
        if (statement.keyword == "alias")
            for (const Statement& component : statement.children) _aliases.emplace(component.name(), &component);
    }
    importing.push_back(osgDB::getRealPath(*file.file));
    _paths.insert(importing.back());
    for (const Statement& statement : statements) {
        if (statement.keyword == "import") import(statement, importing);
        if (statement.keyword == "set") _globals[statement.value(0)] = statement.value(1);
    }
    importing.pop_back();
}

void Script::import(const Statement& statement, std::vector<std::string>& importing) {
    if (statement.value(1) != "from")
        return _report.warn(statement.place, "this import is skipped; write: import * from \"file\"");
    const std::string path = _finder.find(statement.value(2));
    if (path.empty()) return _report.warn(statement.place, "cannot find the import " + cite(statement.value(2)));
    if (std::count(importing.begin(), importing.end(), osgDB::getRealPath(path)) > 0)
        throw Refusal(statement.place, "importing " + cite(statement.value(2)) + " makes a cycle");
    if (importing.size() > deepestNesting)
        throw Refusal(statement.place,
                      "imports are nested too deeply; allowed: " + std::to_string(deepestNesting) + " levels");
    const Place file{std::make_shared<const std::string>(path), 0};
    if (_paths.count(osgDB::getRealPath(path)) == 0) add(readScriptText(file), file, importing);
}

const Statement* Script::find(const std::string& keyword, const std::string& name, const Statement* except) const {
    const auto kindOf = [](const std::string& word) { return word == "system" ? "particle_system" : word; };
    const auto [first, end] = _blocks.equal_range(name);
    const auto found = std::find_if(first, end, [&](const auto& entry) {
        return entry.second != except && kindOf(entry.second->keyword) == kindOf(keyword);
    });
    return found == end ? nullptr : found->second;
}

const Statement& Script::findAlias(const Statement& use) {
    if (_aliases.count(use.joined()) == 0 && !std::exchange(_hasAliasFiles, true)) {
        for (const std::string& path : _finder.findAll(".pua")) {
            const Place file{std::make_shared<const std::string>(path), 0};
            std::vector<std::string> importing;
            add(readScriptText(file), file, importing);
        }
    }
    const auto found = _aliases.find(use.joined());
    if (found == _aliases.end())
        throw Refusal(use.place, "no alias block, here or in a .pua file, has " + cite(use.joined()));
    return *found->second;
}

void Script::spend(std::size_t effort, const Place& place) {
    if (effort > _effortLeft) throw Refusal(place, "inheritance, aliases or variables multiply it to more than 100 MB");
    _effortLeft -= effort;
}

Statement Script::expand(const Statement& block, std::vector<const Statement*>& expanding) {
    if (std::count(expanding.begin(), expanding.end(), &block) > 0)
        throw Refusal(block.place, cite(block.name()) + " inherits from itself, or contains itself");
    if (expanding.size() > 2 * deepestNesting)
        throw Refusal(block.place, "inheritance and nesting are too deep; allowed: " +
                                       std::to_string(2 * deepestNesting) + " levels in all");
    Statement own{block.keyword, block.values, {}, {}, block.place, block.isBlock, false};
    spend(weightOf(own), block.place);
    expanding.push_back(&block);
    for (const Statement& child : block.children)
        own.children.push_back(expand(child.keyword == "use_alias" ? findAlias(child) : child, expanding));

    Statement whole;
    for (const std::string& name : block.parents) {
        const Statement* const parent = find(block.keyword, name, &block);
        if (parent) merge(whole, expand(*parent, expanding));
        else
            _report.warn(block.place, "cannot find the parent " + cite(name) +
                                          " in this file or its imports, so nothing is inherited from it");
    }
    expanding.pop_back();
    if (block.parents.empty()) return own;
    merge(whole, std::move(own));
    return whole;
}

void Script::merge(Statement& base, Statement derived) {
    const std::size_t inherited = base.children.size();
    std::map<std::string, std::size_t> unnamedFrom;
    for (Statement& child : derived.children) {
        const std::string name = child.name();
        const bool merges = child.isBlock && child.value(0).rfind("dyn_", 0) != 0;
        const bool isPattern = merges && name.find('*') != std::string::npos;
        bool isMerged = false;
        for (std::size_t index = name.empty() ? unnamedFrom[child.keyword] : 0;
             merges && index < inherited && (isPattern || !isMerged); ++index) {
            Statement& other = base.children[index];
            spend(1 + name.size(), child.place);
            if (!other.isBlock || other.keyword != child.keyword ||
                (!name.empty() && !matchesPattern(other.name(), name)))
                continue;
            if (name.empty()) unnamedFrom[child.keyword] = index + 1;
            spend(weightOf(child), child.place);
            std::vector<std::string> header = isPattern || child.values.empty() ? other.values : child.values;
            if (header.size() < other.values.size()) header.push_back(other.values.back());
            if (child.keyword == "affector" && !header.empty() &&
                convertToLowerCase(header[0]) != convertToLowerCase(other.value(0))) {
                _report.warn(child.place, cite("affector " + header[0]) + " takes the place of the inherited " +
                                              cite(other.value(0)) + ", because blocks with no name merge in order");
                other.children.clear();
            }
            merge(other, child);
            other.values = std::move(header);
            isMerged = true;
        }
        if (!isMerged && !isPattern) base.children.push_back(std::move(child));
    }
    derived.children = std::move(base.children);
    base = std::move(derived);
}

void Script::substitute(Statement& block, std::vector<const Variables*>& scopes) {
    Variables own;
    const auto isSetting = [](const Statement& each) { return each.keyword == "set"; };
    for (const Statement& child : block.children)
        if (isSetting(child) && !child.values.empty())
            own[child.values[0]] = child.joined().substr(child.values[0].size());
    block.children.erase(std::remove_if(block.children.begin(), block.children.end(), isSetting), block.children.end());

    scopes.push_back(&own);
    std::vector<std::string> values;
    for (std::string& value : block.values) {
        if (value.size() < 2 || value[0] != '$') {
            values.push_back(std::move(value));
            continue;
        }
        const auto scope =
            std::find_if(scopes.rbegin(), scopes.rend(), [&](const Variables* each) { return each->count(value) > 0; });
        if (scope == scopes.rend()) throw Refusal(block.place, "the variable " + cite(value) + " is not set");
        spend(sizeof(std::string) * (*scope)->at(value).size(), block.place);
        std::istringstream words((*scope)->at(value));
        for (std::string word; words >> word;) values.push_back(word);
    }
    block.values = std::move(values);
    for (Statement& child : block.children) substitute(child, scopes);
    scopes.pop_back();
}

Statement Script::resolve(const Statement& block) {
    // Each block adds to the allowance, so that one system that exhausts it does not make the next one fail.
    constexpr std::size_t effortPerBlock = 1000000;
    _effortLeft += effortPerBlock;
    std::vector<const Statement*> expanding;
    Statement whole = expand(block, expanding);
    std::vector<const Variables*> scopes{&_globals};
    substitute(whole, scopes);
    return whole;
}

} // namespace osgParticleLesson::importers
