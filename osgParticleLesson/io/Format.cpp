#include "io/Format.h"

#include "base/Text.h"

#include <algorithm>
#include <cmath>

namespace osgParticleLesson::format {
namespace {

constexpr int newestVersion = 3;

} // namespace

std::string versionLine() { return "FormatVersion " + std::to_string(newestVersion); }

void migrate(std::vector<Statement>& statements, int firstLine, Diagnostics& diagnostics) {
    const auto fail = [&](int line, const std::string& why) {
        diagnostics.push_back({Diagnostic::Severity::Error, "FormatVersion" + why, {}, line});
    };
    const auto isVersion = [](const Statement& each) { return each.name == "FormatVersion"; };
    const auto found = std::find_if(statements.begin(), statements.end(), isVersion);
    if (found == statements.end()) return fail(firstLine, " is missing; add the line '" + versionLine() + "'");
    if (const auto again = std::find_if(found + 1, statements.end(), isVersion); again != statements.end())
        return fail(again->line, ": it is given twice");
    const double version = parseNumber(found->arguments).value_or(0.0);
    if (version < 1.0 || version > newestVersion || version != std::floor(version))
        return fail(found->line,
                    " " + cite(found->arguments) +
                        (version > newestVersion ? " is newer than this library reads" : " does not exist") +
                        "; allowed: 1 to " + std::to_string(newestVersion));

    // Each version's syntax is a subset of the next one's, so no statement needs rewriting.
    statements.erase(found);
}

} // namespace osgParticleLesson::format
