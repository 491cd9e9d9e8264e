#pragma once

#include <osgParticleLesson/Module.h>

#include <array>
#include <string_view>

/// The words of the file format that reading and writing share. docs/file-format.md describes it.
namespace osgParticleLesson::format {

inline constexpr int newestVersion = 2;

/// These give the first version that can hold something. An object is written with the lowest that holds all of it.
int versionOf(const Configurable& owner, std::string_view field, const Value& value);
int versionOf(const Module& module);
int versionOf(const Parameter& parameter);

/// The message for something that the file's version lacks.
std::string describeNeed(int version);

inline constexpr std::string_view versionField = "FormatVersion";

/// In the order of KeyBinding::Operation.
inline constexpr std::array<std::string_view, 4> keyOperations{"add", "set", "cycle", "trigger"};

} // namespace osgParticleLesson::format
