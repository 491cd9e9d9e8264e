#pragma once

#include "io/Statements.h"

#include <array>

/// The words of the file format that reading and writing share. docs/file-format.md describes it.
namespace osgParticleLesson::format {

/// The line that starts the text of each object that is written. It names the newest version.
std::string versionLine();

/// Upgrades one object's statements to the newest format version, and removes the FormatVersion statement. Only
/// settings/ knows more of versions, which older files keep in osgDB's own objects. Adds an error if the version is
/// missing, given twice or unknown.
void migrate(std::vector<Statement>& statements, int firstLine, Diagnostics& diagnostics);

/// In the order of KeyBinding::Operation.
inline constexpr std::array<std::string_view, 4> keyOperations{"add", "set", "cycle", "trigger"};

} // namespace osgParticleLesson::format
