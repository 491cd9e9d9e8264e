#pragma once

#include "kernel/Kernel.h"

#include <functional>
#include <string>

namespace osgParticleLesson {

/// How a shader reaches what a kernel reads and writes.
struct GlslBindings {
    /// A `uint` expression for the bits of an input, and of a column.
    std::function<std::string(int number)> input;
    std::function<std::string(int column)> column;
    /// A statement that stores the variable `result`, of that type, in an output slot.
    std::function<std::string(int slot, const std::string& result, Type type)> store;
};

/// GLSL 330 statements that run the kernel. They call the functions of glslSupport(). For a kernel with tables, scene
/// colliders or a wind field, the shader must also define `fetchN(index)`, `sweepN(x, y, z, dx, dy, dz)` and
/// `sampleWind(column, row, height, slice)`.
std::string printGlsl(const Kernel& kernel, const GlslBindings& bindings);

inline std::string glslDefine(const std::string& name, std::size_t number) {
    return "#define " + name + " " + std::to_string(number) + "\n";
}

/// A GLSL literal for the nearest float, whatever the locale.
std::string glslFloat(double number);

/// Definitions to put before any printed kernel.
std::string glslSupport();

} // namespace osgParticleLesson
