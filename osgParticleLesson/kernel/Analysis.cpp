#include "kernel/Analysis.h"

#include "kernel/Ranges.h"
#include "model/Properties.h"
#include "model/SpriteKinds.h"

namespace osgParticleLesson {
namespace {

/// The ranges of a kernel's inputs. Parameters have `values` or, if that is null, their declared ranges. Most other
/// inputs are unbounded.
std::vector<Interval>& inputRanges(const CompiledEffect& compiled, const ParameterValues* values) {
    thread_local std::vector<Interval> ranges;
    ranges.assign(compiled.inputCount(), Interval::everything());
    ranges[input::Span] = Interval(0.0, 1.0);
    // The upright axes have unit length, whereas the emitter's own may be scaled.
    std::fill(ranges.begin() + input::UprightInWorld, ranges.begin() + input::Velocity, Interval(-1.0, 1.0));
    for (std::size_t index = 0; index < compiled.parameters.size(); ++index) {
        const Parameter& declared = compiled.parameters[index];
        ranges[input::FirstParameter + index] =
            values ? Interval((*values)[index]) : Interval(declared.minimum, declared.maximum);
    }
    return ranges;
}

std::vector<Interval>& rangesAtBirth(const CompiledEmitter& emitter, const std::vector<Interval>& inputs) {
    thread_local std::vector<Interval> unknown;
    thread_local std::vector<Interval> ranges;
    unknown.assign(emitter.layout.columnCount, Interval::everything());
    ranges = unknown;
    unknown[attribute::Age].low = -1.0;
    findOutputRanges(emitter.init, inputs, unknown, ranges);
    if (emitter.layout.inheritedCount == 0) return ranges;
    std::vector<Interval> ofChild = unknown;
    findOutputRanges(emitter.initFromEvent, inputs, unknown, ofChild);
    std::transform(ranges.begin(), ranges.end(), ofChild.begin(), ranges.begin(), hull);
    return ranges;
}

/// With any parameters, if `born` is null. Each result lasts until the next call, so that a frame allocates nothing.
std::vector<Interval>& columnRanges(const CompiledEffect& compiled, const CompiledEmitter& emitter,
                                    const ParameterRanges* born, double latest = never) {
    std::vector<Interval>& inputs = inputRanges(compiled, nullptr);
    inputs[input::Time].high = latest;
    if (born) std::copy(born->begin(), born->end(), inputs.begin() + input::FirstParameter);
    std::vector<Interval>& ranges = rangesAtBirth(emitter, inputs);
    for (const Kernel::Output& output :
         (emitter.update.full.code.empty() ? emitter.update.quick : emitter.update.full).outputs)
        if (output.slot < emitter.layout.columnCount) ranges[output.slot] = Interval::everything();
    if (const Layout::Attribute& life = emitter.layout.attributes[attribute::Life]; !life.changesAfterBirth)
        ranges[attribute::Age] =
            Interval(-1.0, (life.constant ? *life.constant : ranges[life.column].high) / compiled.step +
                               2.0 * emitter.stepMultiple - 1.0);
    for (const Kernel& action : emitter.actions) {
        thread_local std::vector<Interval> after;
        after = ranges;
        findOutputRanges(action, inputs, ranges, after);
        std::transform(ranges.begin(), ranges.end(), after.begin(), ranges.begin(), hull);
    }
    return ranges;
}

} // namespace

std::vector<Interval> findColumnRanges(const CompiledEffect& compiled, const CompiledEmitter& emitter) {
    return columnRanges(compiled, emitter, nullptr);
}

double findLife(const CompiledEffect& compiled, const CompiledEmitter& emitter, const ParameterValues& values) {
    return findLifeWithin(compiled, emitter, {values.begin(), values.end()});
}

double findLifeWithin(const CompiledEffect& compiled, const CompiledEmitter& emitter, const ParameterRanges& born) {
    const Layout::Attribute& life = emitter.layout.attributes[attribute::Life];
    if (life.constant || life.changesAfterBirth) return std::min(findLongestLife(emitter), property::large);
    std::vector<Interval>& inputs = inputRanges(compiled, nullptr);
    std::copy(born.begin(), born.end(), inputs.begin() + input::FirstParameter);
    return std::min(rangesAtBirth(emitter, inputs)[life.column].high + emitter.lingering, property::large);
}

double findLongestLife(const CompiledEmitter& emitter) {
    const Layout::Attribute& life = emitter.layout.attributes[attribute::Life];
    return (life.constant ? *life.constant : emitter.columnRanges[life.column].high) + emitter.lingering;
}

namespace {

double findRangeAfter(const CompiledEffect& compiled, const CompiledEmitter& emitter, double speed,
                      const ParameterValues* values, int steps) {
    if (compiled.variant.spawns || compiled.firstGeodesyInput > 0) return std::numeric_limits<double>::infinity();

    // The emitter is at the origin, and turned any way.
    std::vector<Interval> inputs = inputRanges(compiled, values);
    std::fill(inputs.begin() + input::Anchor, inputs.begin() + input::StartAxes, 0.0);
    std::fill(inputs.begin() + input::StartAxes, inputs.begin() + input::Velocity, Interval(-1.0, 1.0));
    std::fill(inputs.begin() + input::Velocity, inputs.begin() + input::EyeAnchor, Interval(-speed, speed));
    std::fill(inputs.end() - static_cast<std::ptrdiff_t>(compiled.computedInputs.size()), inputs.end(),
              Interval(0.0, 1.0));
    inputs[input::Span] = 1.0;
    std::vector<Interval> columns(emitter.layout.columnCount, Interval(-1.0, 0.0));
    findOutputRanges(emitter.init, inputs, std::vector(columns), columns);
    const auto widen = [&](const Kernel& kernel) {
        std::vector<Interval> after = columns;
        findOutputRanges(kernel, inputs, columns, after);
        std::transform(columns.begin(), columns.end(), after.begin(), columns.begin(), hull);
    };
    if (emitter.stepMultiple > 1) widen(emitter.firstUpdate.quick);
    for (int step = 0; step < steps; step += emitter.stepMultiple) {
        for (const Kernel& action : emitter.actions) widen(action);
        widen(emitter.update.quick);
    }
    std::vector<Interval> slots(drawn::Count);
    findOutputRanges(emitter.renderForBounds, inputs, columns, slots);
    double range = 0.0;
    for (int axis = 0; axis < 3; ++axis)
        range = std::max(range, slots[drawn::Position + axis].magnitude() +
                                    (slots[drawn::Axis + axis] * slots[drawn::Stretch]).magnitude());
    return range;
}

} // namespace

double findRange(const CompiledEffect& compiled, const CompiledEmitter& emitter, double speed) {
    constexpr double mostSteps = 4000.0;
    const double steps = std::ceil(findLongestLife(emitter) / compiled.step) + 1.0;
    if (steps > mostSteps || !emitter.update.full.code.empty() || emitter.isFed)
        return std::numeric_limits<double>::infinity();
    return findRangeAfter(compiled, emitter, speed, nullptr, static_cast<int>(steps));
}

double findEarlyRange(const CompiledEffect& compiled, const CompiledEmitter& emitter, double speed,
                      const ParameterValues& values, int steps) {
    return findRangeAfter(compiled, emitter, speed, &values, steps);
}

Reach findReach(const CompiledEffect& compiled, const CompiledEmitter& emitter, const ParameterRanges& born,
                const ParameterValues& values, const Extremes& extremes) {
    thread_local std::vector<Interval> slots(drawn::Count);
    std::vector<Interval>& columns = columnRanges(compiled, emitter, &born, extremes.latest);
    if (emitter.isSupplied) {
        columns[emitter.layout.attributes[attribute::Size].column] = Interval(0.0, extremes.suppliedSize);
        columns[attribute::Age] = Interval(0.0, 1.0);
    }
    std::fill_n(&columns[attribute::Velocity], 3, Interval(-extremes.fastest, extremes.fastest));
    std::vector<Interval>& inputs = inputRanges(compiled, &values);
    inputs[input::Time] = {0.0, extremes.latest};
    findOutputRanges(emitter.renderForBounds, inputs, columns, slots);
    const auto bounded = [](double length) { return std::clamp(length, -property::large, property::large); };
    Reach reach;
    for (int axis = 0; axis < 3; ++axis) {
        reach.offset._min[axis] = bounded(slots[drawn::Offset + axis].low);
        reach.offset._max[axis] = bounded(slots[drawn::Offset + axis].high);
    }
    const bool isDisc = emitter.look.primitive == Look::Primitive::Billboard &&
                        emitter.look.radius <= Look::squareRadius && spriteKindOf(*emitter.config).isRound;
    reach.radius = bounded(slots[drawn::Size].magnitude() * std::max(slots[drawn::Aspect].magnitude(), 1.0)) *
                   (isDisc ? 0.5 : emitter.look.radius);
    const double stretch = bounded(slots[drawn::Stretch].magnitude());
    reach.aspect = static_cast<float>(bounded(slots[drawn::Aspect].magnitude()));
    reach.stretch = static_cast<float>(stretch);

    columns[attribute::Position] = 0.0;
    for (int index = attribute::FirstOwn; index < static_cast<int>(emitter.layout.attributes.size()); ++index)
        if (const Layout::Attribute& own = emitter.layout.attributes[index]; !own.constant && !own.isValue)
            columns[own.column] = own.initial;
    columns[attribute::Velocity] = 1.0;
    columns[attribute::Age] = Interval(0.0, property::large);
    findOutputRanges(emitter.renderForBounds, inputs, columns, slots);
    reach.travel = bounded(slots[drawn::Position].magnitude() +
                           stretch * slots[drawn::Axis].magnitude() * 2.0 * emitter.look.radius);
    return reach;
}

std::string warnOfEndlessRange(const CompiledEffect& compiled, const CompiledEmitter& emitter) {
    const auto isEndless = [&](const std::string& name) {
        const std::optional<FormulaInput> input = emitter.scope.inputOf(name);
        return input && infoOf(*input).range.high > 1.0;
    };
    const EmitterConfig::Modules& modules = emitter.config->getModules();
    if (std::none_of(modules.begin(), modules.end(), [&](const Module* each) { return anyName(*each, isEndless); }))
        return {};
    if (findLongestLife(emitter) >= property::large && !emitter.marking)
        return "its life has no upper limit, which makes seeks slow; give it one with min() or a curve";
    ParameterValues values;
    for (const Parameter& each : compiled.parameters) values.push_back(each.value);
    const Reach reach = findReach(compiled, emitter, {values.begin(), values.end()}, values, {1.0, 1.0});
    constexpr double endless = 1e6;
    if (emitter.marking || std::max<double>(reach.radius, reach.offset.radius()) < endless) return {};
    return "its size or offset has no upper limit, so its bound is vast; give it one with min() or a curve";
}

} // namespace osgParticleLesson
