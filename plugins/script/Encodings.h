#pragma once

#include "script/Report.h"

#include <istream>

namespace osgParticleLesson::importers {

/// The text of a script, or of its first `most` bytes: UTF-16 and UTF-32 as UTF-8, and any other as it is, without a
/// byte-order mark. These throw Refusal.
std::string readScriptText(std::istream& stream, const Place& place, std::size_t most = std::string::npos);
std::string readScriptText(const Place& place, std::size_t most = std::string::npos);

} // namespace osgParticleLesson::importers
