#pragma once

#include <osgParticleLesson/Value.h>

#include <array>
#include <string_view>

namespace osgParticleLesson {

/// The names of a curve's axes, in the order of Scalar::Axis. Any other word in their place names a parameter.
inline constexpr std::array<std::string_view, 3> axisNames{"life", "time", "speed"};

/// True for `nan`, `inf` and their other spellings, which are neither numbers nor names of parameters.
bool namesNonFiniteNumber(std::string_view word);

inline bool isOverParameter(const Scalar& scalar) {
    return scalar.source == Scalar::Source::Curve && scalar.axis == Scalar::Axis::Parameter;
}

/// The component letters that may follow the dot in the name of a vector parameter, and of a colour parameter.
inline constexpr std::string_view vectorComponents = "xyz";
inline constexpr std::string_view colorComponents = "rgba";

/// Whether it is a name, with or without a dot and one component.
bool isParameterName(std::string_view text);

} // namespace osgParticleLesson
