#pragma once

#include "cpu/Lanes.h"
#include "kernel/Inputs.h"

namespace osgParticleLesson {

/// Runs one kernel over pages of particles, in memory that belongs to the calling thread. A thread has one at a time.
class Machine {
public:
    Machine(const Code& code, const Inputs& inputs);

    /// `count` is from 1 to largestPage. `target` may be `source`, or null if the code writes no column.
    void run(const float* source, float* target, std::uint32_t count, const lanes::Upcoming& upcoming = {});

    /// One of the last run's outputs that are not columns, counted from the first of them.
    float* extra(int index) const { return _banks[Code::Extra] + std::size_t{largestPage} * index; }

private:
    const Code& _code;
    lanes::Banks _banks{};
};

} // namespace osgParticleLesson
