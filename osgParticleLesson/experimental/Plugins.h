#pragma once

namespace osgParticleLesson::experimental {

/// The osgDB plugin data under which loadFile() passes a `Diagnostics*`, to which any plugin may add while it reads.
inline constexpr const char* diagnosticsKey = "osgParticleLesson.diagnostics";

} // namespace osgParticleLesson::experimental
