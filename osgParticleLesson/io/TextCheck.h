#pragma once

#include <osgParticleLesson/Diagnostic.h>

#include <optional>
#include <string_view>

namespace osgParticleLesson {

/// Returns why osgDB cannot read a text or XML file in this encoding, or an empty string. It does not check an .osgt
/// header.
std::string findEncodingProblem(std::string_view bytes, bool isXml);

/// Checks a whole .osgt file for what would make osgDB hang, crash or drop data in silence. Returns the text as
/// osgDB can read it, with every line where it was, or nothing after adding an error.
std::optional<std::string> checkText(std::string text, Diagnostics& diagnostics);

} // namespace osgParticleLesson
