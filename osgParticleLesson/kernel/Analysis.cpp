#include "kernel/Analysis.h"

#include "kernel/Ranges.h"
#include "model/Properties.h"

namespace osgParticleLesson {
namespace {

/// Anything for all but the parameters, which have `values` or, if that is null, their declared ranges.
const std::vector<Interval>& inputRanges(const Program& program, const ParameterValues* values) {
    thread_local std::vector<Interval> ranges;
    ranges.assign(program.inputCount(), Interval::everything());
    ranges[input::Span] = Interval(0.0, 1.0);
    for (std::size_t index = 0; index < program.parameters.size(); ++index) {
        const Parameter& declared = program.parameters[index];
        ranges[input::FirstParameter + index] =
            values ? Interval((*values)[index]) : Interval(declared.minimum, declared.maximum);
    }
    return ranges;
}

std::vector<Interval> rangesAtBirth(const EmitterProgram& emitter, const std::vector<Interval>& inputs) {
    const std::vector<Interval> unknown(emitter.layout.columnCount, Interval::everything());
    std::vector<Interval> ranges = unknown;
    findOutputRanges(emitter.init, inputs, unknown, ranges);
    return ranges;
}

} // namespace

std::vector<Interval> findColumnRanges(const Program& program, const EmitterProgram& emitter) {
    const std::vector<Interval>& inputs = inputRanges(program, nullptr);
    std::vector<Interval> ranges = rangesAtBirth(emitter, inputs);
    for (const Kernel::Output& output :
         (emitter.update.full.code.empty() ? emitter.update.quick : emitter.update.full).outputs)
        if (output.slot < emitter.layout.columnCount) ranges[output.slot] = Interval::everything();
    for (const Kernel& action : emitter.actions) {
        std::vector<Interval> after = ranges;
        findOutputRanges(action, inputs, ranges, after);
        std::transform(ranges.begin(), ranges.end(), after.begin(), ranges.begin(), hull);
    }
    return ranges;
}

Window findWindow(const Program& program, const ParameterValues& values) {
    // Lives are floats, so a pool that is exactly full must not count as overfull.
    constexpr double rounding = 1e-6;
    Window window;
    for (const EmitterProgram& emitter : program.emitters) {
        if (emitter.spawners.empty()) continue;
        const Layout::Attribute& life = emitter.layout.attributes[attribute::Life];
        double longest =
            life.constant ? *life.constant : rangesAtBirth(emitter, inputRanges(program, &values))[life.column].high;
        if (life.changesAfterBirth) longest = emitter.columnRanges[life.column].high;
        double alive = 0.0;
        for (const std::unique_ptr<Spawner>& spawner : emitter.spawners)
            alive += std::ceil(spawner->mostWithin(longest, values) * (1.0 - rounding));
        window.longestLife = std::max(window.longestLife, std::min(longest, property::large));
        window.mostAlive += std::min<double>(alive, emitter.capacity);
        window.isExact = window.isExact && !emitter.refills && !emitter.mayStop && alive <= emitter.capacity;
    }
    return window;
}

Reach findReach(const Program& program, const EmitterProgram& emitter, const ParameterValues& values) {
    thread_local std::vector<Interval> slots(drawn::Count);
    thread_local std::vector<Interval> columns;
    columns = emitter.columnRanges;
    findOutputRanges(emitter.render, inputRanges(program, &values), columns, slots);
    const auto bounded = [](double length) { return std::clamp(length, -property::large, property::large); };
    Reach reach;
    for (int axis = 0; axis < 3; ++axis) {
        reach.offset._min[axis] = bounded(slots[drawn::Offset + axis].low);
        reach.offset._max[axis] = bounded(slots[drawn::Offset + axis].high);
    }
    reach.radius =
        bounded(slots[drawn::Size].magnitude() * std::max(slots[drawn::Aspect].magnitude(), 1.0)) * emitter.look.radius;
    const double stretch = bounded(slots[drawn::Stretch].magnitude());

    columns[attribute::Position] = 0.0;
    for (int index = attribute::FirstOwn; index < static_cast<int>(emitter.layout.attributes.size()); ++index)
        if (const Layout::Attribute& own = emitter.layout.attributes[index]; !own.constant)
            columns[own.column] = own.initial;
    columns[attribute::Velocity] = 1.0;
    columns[attribute::Age] = Interval(0.0, property::large);
    findOutputRanges(emitter.render, inputRanges(program, &values), columns, slots);
    reach.travel = bounded(slots[drawn::Position].magnitude() +
                           stretch * slots[drawn::Axis].magnitude() * 2.0 * emitter.look.radius);
    return reach;
}

} // namespace osgParticleLesson
