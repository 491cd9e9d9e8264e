#pragma once

#include "cpu/Lanes.h"
#include "kernel/Inputs.h"

namespace osgParticleLesson {

/// Runs one kernel over pages of particles, in memory that belongs to the calling thread.
class Interpreter {
public:
    /// Chooses one of the thread's two workspaces. A thread may have only one interpreter of each kind at a time.
    enum class Nesting { Outer, Inner };

    Interpreter(const Code& code, const Inputs& inputs, Nesting nesting = Nesting::Outer);

    /// `count` is from 1 to largestPage. `target` may be `source`, or null if the code writes no column.
    void run(const float* source, float* target, std::uint32_t count, const lanes::Upcoming& upcoming = {});

    /// One of the last run's outputs that are not columns, counted from the first of them.
    float* extra(int index) const { return _banks[Code::Extra] + std::size_t{arrayStride} * index; }

    /// The extent of all the last run's particles, or null if the code does not measure them as it goes.
    const lanes::Extent* extent() const { return _code.linearMotion ? &_extent : nullptr; }

private:
    float& at(const Code::Operand& operand, std::uint32_t index) const;
    void lookUp(const Code::Call& call, std::uint32_t count) const;
    void sweep(const Code::Call& call, std::uint32_t count) const;

    const Code& _code;
    const Inputs& _inputs;
    lanes::Banks _banks{};
    lanes::Extent _extent;
};

} // namespace osgParticleLesson
