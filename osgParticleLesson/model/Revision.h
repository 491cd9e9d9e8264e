#pragma once

#include <cstdint>

namespace osgParticleLesson {

/// The newest revision of any Configurable. While it stands still, no effect needs to be looked at again.
std::uint64_t latestRevision();

} // namespace osgParticleLesson
