#pragma once

#include "script/FileFinder.h"
#include "script/Statement.h"

#include <deque>

namespace osgParticleLesson::importers {

/// One file, and those that it imports. Its functions throw Refusal.
class Script {
public:
    Script(std::string_view text, const Place& file, FileFinder& finder, Report& report);

    /// Returns the top-level statements of the file itself, without those of its imports.
    const std::vector<Statement>& statements() const { return _files.front(); }
    /// Returns the block with that keyword and name from the file or its imports, or null.
    const Statement* find(const std::string& keyword, const std::string& name, const Statement* except = nullptr) const;
    /// Returns the block with its parents merged in, and its aliases and variables replaced.
    Statement resolve(const Statement& block);

private:
    using Variables = std::map<std::string, std::string>;

    void add(std::string_view text, const Place& file, std::vector<std::string>& importing);
    void import(const Statement& statement, std::vector<std::string>& importing);
    const Statement& findAlias(const Statement& use);
    Statement expand(const Statement& block, std::vector<const Statement*>& expanding);
    void merge(Statement& base, Statement derived);
    void substitute(Statement& block, std::vector<const Variables*>& scopes);
    void spend(std::size_t effort, const Place& place);

    FileFinder& _finder;
    Report& _report;
    std::deque<std::vector<Statement>> _files;
    std::set<std::string> _paths;
    std::multimap<std::string, const Statement*> _blocks;
    std::map<std::string, const Statement*> _aliases;
    Variables _globals;
    bool _hasAliasFiles = false;
    std::size_t _effortLeft = 0; ///< The bytes that may still be copied. It stops exponential inheritance.
};

} // namespace osgParticleLesson::importers
