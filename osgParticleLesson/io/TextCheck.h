#pragma once

#include <osgParticleLesson/Diagnostic.h>

#include <optional>
#include <string_view>

namespace osgParticleLesson {

/// Why osgDB cannot make out the start of a text or XML file, or nothing. It tells of the encoding, and not of the
/// header.
std::string findEncodingProblem(std::string_view bytes, bool isXml);

/// Checks a whole .osgt file for what would make osgDB hang, crash or drop data in silence. Returns the text as
/// osgDB can read it, with every line where it was, or nothing after adding an error.
std::optional<std::string> checkText(std::string text, Diagnostics& diagnostics);

} // namespace osgParticleLesson
