#pragma once

#include <osg/GL>

/// Draws plain OSG models in OpenGL's core profile, as the fixed-function pipeline would. Effects need none of this.
namespace particleTools {

#ifdef OSG_GL_FIXED_FUNCTION_AVAILABLE
inline constexpr bool isOsgCore = false;
#else
inline constexpr bool isOsgCore = true; ///< Whether OSG was built for the core profile.
#endif

/// From now on, new viewers with a core profile draw each drawable that has no program of its own with its material,
/// lights, fog and first texture, and OSG does not call those unsupported.
void emulateFixedFunction();

/// Call it before making a viewer.
void emulateIfOsgIsCore();

} // namespace particleTools
