#pragma once

#include <string>

namespace osgParticleLesson {

/// Returns `fresh` with the comments of `old`; both are whole .osgt files. Each comment follows the statement that it
/// stood above or after. If that statement is gone, the comment stays in the nearest block that is left.
std::string withCommentsOf(std::string old, const std::string& fresh);

} // namespace osgParticleLesson
