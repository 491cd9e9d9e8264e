#pragma once

#include <osg/GL>

/// The constants of fence sync objects, which not every platform's GL headers have.
namespace osgParticleLesson::gl {

inline constexpr GLenum commandsComplete = 0x9117;
inline constexpr GLenum timeoutExpired = 0x911B;
inline constexpr GLbitfield flushCommands = 0x0001;

} // namespace osgParticleLesson::gl
