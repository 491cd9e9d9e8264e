#pragma once

#include "model/Images.h"

#include <osgParticleLesson/Value.h>

#include <array>
#include <string_view>

/// The words of the file format that reading and writing share. docs/file-format.md describes it.
namespace osgParticleLesson::format {

inline constexpr int newestVersion = 2;

/// The first version that has a field with that value. An object is written with the lowest version that holds its
/// content.
inline int versionOf(std::string_view field, const Value& value) {
    const std::string embedded = field == "texture" ? embeddedFormatOf(value.text) : "";
    return field == "seedFromPlace" || field == "findsGlobe" || (!embedded.empty() && embedded != "png") ? 2 : 1;
}

inline constexpr std::string_view versionField = "FormatVersion";

/// In the order of KeyBinding::Operation.
inline constexpr std::array<std::string_view, 4> keyOperations{"add", "set", "cycle", "trigger"};

} // namespace osgParticleLesson::format
