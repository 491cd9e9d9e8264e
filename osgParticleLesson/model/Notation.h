#pragma once

#include <array>
#include <string_view>

namespace osgParticleLesson {

/// In the order of Scalar::Axis.
inline constexpr std::array<std::string_view, 3> axisNames{"life", "time", "speed"};

/// True for `nan`, `inf` and their other spellings, which are neither numbers nor names of parameters.
bool namesNonFiniteNumber(std::string_view word);

} // namespace osgParticleLesson
