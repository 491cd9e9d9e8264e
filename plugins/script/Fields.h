#pragma once

#include "script/Statement.h"

#include <osg/Vec3d>
#include <osg/Vec4d>

#include <optional>

namespace osgParticleLesson::importers {

/// Reads the statements of one block, warns of bad values, and in the end of all that nobody has read.
/// Where it takes `keywords`, those are alternatives with spaces between them. The last statement counts.
class Fields {
public:
    Fields(const Statement& block, Report& report);

    const Statement& block() const { return *_block; }
    std::vector<const Statement*> all(std::string_view keywords);
    /// Null if there is none.
    const Statement* find(std::string_view keywords);
    /// For those that make no difference to what is seen.
    void accept(std::string_view keywords) { all(keywords); }

    double number(std::string_view keywords, double otherwise);
    osg::Vec3d vector(std::string_view keywords, const osg::Vec3d& otherwise = {});
    osg::Vec4d color(std::string_view keywords, const osg::Vec4d& otherwise);
    bool flag(std::string_view keywords, bool otherwise);
    std::string text(std::string_view keywords);
    /// The first of `allowed` is the default.
    std::string choice(std::string_view keywords, std::string_view allowed);

    /// At least `least` numbers from the value numbered `first` on, or none after a warning.
    std::vector<double> numbersOf(const Statement* statement, std::size_t least, std::size_t most,
                                  std::size_t first = 0);
    std::optional<bool> flagOf(const Statement& statement, std::size_t index);

    /// A message about a statement, or about the block if that is null.
    void warn(const Statement* statement, const std::string& message) const;
    /// Warns of each of these that is there.
    void skip(std::string_view keywords, const std::string& why = "is not supported, and is skipped");
    /// Warns once of the whole block.
    void abandon(const std::string& why);
    void finish();

private:
    const Statement* _block;
    Report* _report;
    std::vector<std::string_view> _keywords; ///< In today's spelling.
    std::vector<bool> _isRead;
};

} // namespace osgParticleLesson::importers
