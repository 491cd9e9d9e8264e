#pragma once

#include "script/Report.h"

#include <istream>

namespace osgParticleLesson::importers {

/// These return a script's text, or about its first `most` bytes, without a byte-order mark. UTF-16 and UTF-32 become
/// UTF-8, and any other encoding is unchanged. They throw Refusal.
std::string readScriptText(std::istream& stream, const Place& place, std::size_t most = std::string::npos);
std::string readScriptText(const Place& place, std::size_t most = std::string::npos);

} // namespace osgParticleLesson::importers
