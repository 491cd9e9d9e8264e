#pragma once

#include "script/Statement.h"

#include <osg/Vec3d>
#include <osg/Vec4d>

#include <optional>

namespace osgParticleLesson::importers {

/// Reads the statements of one block, and warns of bad values. A `keywords` argument lists alternatives with spaces
/// between them. If several statements match, the last one counts.
class Fields {
public:
    Fields(const Statement& block, Report& report);

    const Statement& block() const { return *_block; }
    std::vector<const Statement*> all(std::string_view keywords);
    /// Returns the last statement that matches, or null.
    const Statement* find(std::string_view keywords);
    /// Marks statements as read, so that those with no visible effect give no warning.
    void accept(std::string_view keywords) { all(keywords); }

    double number(std::string_view keywords, double otherwise);
    osg::Vec3d vector(std::string_view keywords, const osg::Vec3d& otherwise = {});
    osg::Vec4d color(std::string_view keywords, const osg::Vec4d& otherwise);
    bool flag(std::string_view keywords, bool otherwise);
    std::string text(std::string_view keywords);
    /// Returns the value in lower case if `allowed` lists it, and otherwise the first word of `allowed`.
    std::string choice(std::string_view keywords, std::string_view allowed);

    /// Returns from `least` to `most` numbers, starting at the value with index `first`. A null statement gives none,
    /// and a bad one gives none and a warning.
    std::vector<double> numbersOf(const Statement* statement, std::size_t least, std::size_t most,
                                  std::size_t first = 0);
    std::optional<bool> flagOf(const Statement& statement, std::size_t index);

    /// Warns about a statement, or about the block if `statement` is null.
    void warn(const Statement* statement, const std::string& message) const;
    /// Warns of each statement that matches, and marks it as read.
    void skip(std::string_view keywords, const std::string& why = "is not supported, and is skipped");
    /// Warns once about the whole block, and marks all of it as read.
    void abandon(const std::string& why);
    /// Warns of each statement that has not been read.
    void finish();

private:
    const Statement* _block;
    Report* _report;
    std::vector<std::string_view> _keywords; ///< Each child's keyword, with old aliases replaced.
    std::vector<bool> _isRead;
};

} // namespace osgParticleLesson::importers
