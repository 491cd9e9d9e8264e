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

/// GLSL 330 statements that run the kernel. They call the functions of glslSupport(). For a kernel with tables or scene
/// colliders, the shader must also define `fetchN(index)` and `sweep(collider, ...)`.
std::string printGlsl(const Kernel& kernel, const GlslBindings& bindings);

/// Definitions to put before any printed kernel.
std::string glslSupport();

/// The inputs or the columns that a kernel reads, in rising order. `source` is Op::Input or Op::Attribute.
std::vector<int> findReads(const Kernel& kernel, Op source);

} // namespace osgParticleLesson
