#pragma once

#include "kernel/CompiledEffect.h"

/// GLSL generation shared by the transform feedback and compute shader paths.
namespace osgParticleLesson {

/// Returns the text `array[index]`.
std::string subscript(const char* array, int index);

/// A GLSL block that runs the kernel on the array `words`, and leaves its other results in `outcome`. It reads
/// `inputs`, which is an array of uvec4. Its tables are appended to `tables`, for fetchTable().
std::string printKernelBlock(const Kernel& kernel, int columns, std::vector<float>& tables);

std::string printDefines(std::initializer_list<std::pair<const char*, std::size_t>> defines);

/// The numbers of attributes and outcomes, and the constants that sweep.glsl needs.
std::string printStepConstants();

} // namespace osgParticleLesson
