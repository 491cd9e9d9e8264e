#pragma once

#include <osgParticleLesson/Diagnostic.h>

#include <optional>

namespace osgParticleLesson {

/// Checks a whole .osgt file for what would make osgDB hang, crash or drop data in silence. Returns the text as
/// osgDB can read it, with every line where it was, or nothing after adding an error.
std::optional<std::string> checkText(std::string text, Diagnostics& diagnostics);

} // namespace osgParticleLesson
