#pragma once

#include <osgParticleLesson/Export.h>

namespace osgParticleLesson::internal {

/// Seconds on the monotonic clock by which the library and the editor budget and measure their own work. It is above 0.
OSGPARTICLELESSON_EXPORT double realTime();

/// Replaces that clock, so that a test can own it. Any thread may call `source`. Null restores the system's clock.
OSGPARTICLELESSON_EXPORT void setRealTimeSource(double (*source)());

} // namespace osgParticleLesson::internal
