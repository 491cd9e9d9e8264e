#pragma once

#include <string>

namespace osgParticleLesson {

/// `fresh` with the comments of `old`, both being whole .osgt files. Each comment goes with the statement that it stood
/// above or after. If that is gone, it stays in the nearest block that is left.
std::string withCommentsOf(std::string old, const std::string& fresh);

} // namespace osgParticleLesson
