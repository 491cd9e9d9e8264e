#pragma once

#include <osgParticleLesson/Export.h>

#include <string>
#include <string_view>

namespace osgParticleLesson::internal {

/// Writes a temporary file and renames it, so that a failure leaves the old file whole. A read-only file is refused.
/// Returns an error message, or an empty string.
OSGPARTICLELESSON_EXPORT std::string replaceFile(const std::string& path, std::string_view bytes);

} // namespace osgParticleLesson::internal
