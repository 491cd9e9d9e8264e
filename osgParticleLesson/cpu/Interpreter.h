#pragma once

#include "cpu/Lanes.h"

namespace osgParticleLesson {

/// Runs one kernel over arrays that belong to the calling thread.
class Interpreter {
public:
    /// Chooses one of the thread's two workspaces. A thread may have only one interpreter of each kind at a time.
    enum class Nesting { Outer, Inner };

    explicit Interpreter(const Code& code, Nesting nesting = Nesting::Outer);

    /// Runs the code on the columns' arrays. There must be a segment, and they must be in the order of their lanes.
    /// Only their lanes and inputs are read, and the inputs must not change between runs.
    void run(Span<const lanes::Segment> segments);

    /// What run() prefetches as it goes.
    mutable lanes::Upcoming upcoming;

    const Code& code() const { return _code; }
    const lanes::Banks& banks() const { return _banks; }

    /// The array of a column, and that of an output which is not a column, counted from the first of those.
    float* column(int index) const { return _banks[Code::Columns] + std::size_t{arrayStride} * index; }
    float* extra(int index) const { return _banks[Code::Extra] + std::size_t{arrayStride} * index; }

    /// An operand's value in one lane of the last run.
    float& at(const Code::Operand& operand, std::uint32_t lane) const {
        const std::uint32_t index = operand.isArray() ? lane : operand.bank == Code::Shared ? lane / blockLanes : 0;
        return _banks[operand.bank][operand.offset + index];
    }

private:
    void loadInputs(Span<const lanes::Segment> segments, std::uint32_t count);
    void lookUp(const Code::Call& call, std::uint32_t count) const;
    void sampleWind(const Code::Call& call, const lanes::Segment& segment) const;
    void sweep(const Code::Call& call, const lanes::Segment& segment) const;

    const Code& _code;
    lanes::Banks _banks{};
    const Inputs* _sharedInputs = nullptr; ///< Those from which every block's shared values were last worked out.
};

} // namespace osgParticleLesson
