#include "kernel/Stages.h"

#include "kernel/Collision.h"
#include "kernel/Events.h"
#include "kernel/LongSteps.h"
#include "kernel/ModuleWalk.h"
#include "kernel/Motion.h"
#include "kernel/Rendering.h"
#include "model/Registry.h"

namespace osgParticleLesson {
namespace {

using Stage = ModuleInfo::Stage;

constexpr float defaultLife = 1.0F;
constexpr float defaultSize = 0.1F;

/// Records the init modules that belong to `action`, which is empty at birth.
void runInitModules(Recorder& recorder, const std::string& action) {
    forEachModule(recorder, [&](const ModuleType& type) {
        if (type.stage != Stage::Init || recorder.value("action").text != action) return;
        const Boolean applies = recorder.chosen("generation", "all")     ? Boolean(true)
                                : recorder.chosen("generation", "first") ? recorder.generation() < 0.5
                                                                         : recorder.generation() > 0.5;
        recorder.when(applies, [&] { type.record(recorder); });
    });
}

void runUpdateModules(Recorder& recorder, ModuleType::Phase phase) {
    forEachModule(recorder, [&](const ModuleType& type) {
        if (type.stage == Stage::Update && type.phase == phase && type.record) type.record(recorder);
        if (phase == ModuleType::Phase::BeforeMotion && type.recordForces) type.recordForces(recorder);
    });
}

void runHooks(Recorder& recorder, void (*ModuleType::*hook)(Recorder&)) {
    forEachModule(recorder, [&](const ModuleType& type) {
        if (type.*hook) (type.*hook)(recorder);
    });
}

/// Records the trigger modules, and returns their `event` output slots.
std::vector<Kernel::Output> runTriggers(Recorder& recorder, const Flight& flight, const Impact& impact) {
    const Float start = 1.0 - recorder.dt * (1.0 / recorder.emitter.step);
    const Float ofAge = clamp(momentOfAge(recorder, recorder.life()), start, 1.0);
    Passage passage{flight, impact, start, min(ofAge, select(impact.kills, impact.moment, 1.0)), {}, {}};
    for (const std::size_t module : recorder.emitter.applied)
        if (Float* const isApplied = recorder.findAttribute(appliedName(module))) *isApplied = 0.0;
    recorder.passage = &passage;
    runUpdateModules(recorder, ModuleType::Phase::Trigger);
    recorder.dies =
        recorder.dies | (recorder.attributes[attribute::Age] >= recorder.life() * (1.0 / recorder.emitter.step));
    passage.dies = recorder.dies;
    runUpdateModules(recorder, ModuleType::Phase::Death);
    recorder.passage = nullptr;
    return std::move(passage.outputs);
}

std::vector<Kernel::Output> changedColumns(const Recorder& recorder, const std::deque<Float>& before) {
    std::vector<Kernel::Output> outputs;
    for (std::size_t index = 0; index < before.size(); ++index) {
        const Layout::Attribute& each = recorder.emitter.layout.attributes[index];
        if (!each.constant && recorder.attributes[index].index != before[index].index)
            outputs.push_back({each.column, recorder.attributes[index].index});
    }
    return outputs;
}

/// Puts a particle born `share` of the way along the emitter's path into the emitter's space. `carried` is the velocity
/// of its spawn.
void placeOnPath(Recorder& recorder, Float share, const Vec3& carried) {
    const Placement placed = recorder.placement();
    const Axes axes{mix(placed.start.x, placed.end.x, share), mix(placed.start.y, placed.end.y, share),
                    mix(placed.start.z, placed.end.z, share)};
    recorder.setPosition(mix(placed.startOrigin, placed.endOrigin, share) + axes(recorder.position()));
    recorder.setVelocity(axes(recorder.velocity()) + carried);
    if (!recorder.emitter.world) return;
    recorder.setVelocity(recorder.velocity() + Recorder::inputVector(input::Velocity) * recorder.inheritedShare);
    recorder.setVectorAt(attribute::Anchor, placed.anchor);
}

bool isOfSpawn(const EmitterContext& context, int index) {
    return context.variant.spawns && index >= attribute::FirstOwn && index < attribute::FirstOwn + spawned::Count;
}

/// Drops from the layout the `spawned` attributes that no kernel reads, unless children may need to inherit them.
void dropUnreadSpawnWords(EmitterContext& context, const std::vector<Kernel>& kernels) {
    if (!context.variant.spawns || !context.wiring.reported[context.index].empty()) return;
    std::set<int> read;
    for (const Kernel& kernel : kernels)
        for (const int column : findReads(kernel, Op::Attribute)) read.insert(column);
    for (int index = attribute::FirstOwn; isOfSpawn(context, index); ++index)
        if (read.count(index) == 0) context.layout.attributes[index].constant = 0.0F;
}

/// Gives a child's init modules what they may read of its parent's event.
void takeFromParent(Recorder& recorder, const std::deque<Float>& event) {
    const Layout& layout = recorder.emitter.layout;
    const auto given = [&](int first) { return Vec3{event[first], event[first + 1], event[first + 2]}; };
    recorder.birthplace.emplace(given(attribute::Anchor), given(attribute::Position));
    std::copy_n(event.begin() + layout.firstInherited, layout.inheritedCount,
                recorder.attributes.begin() + layout.firstInherited);
}

/// Places a child at its parent's event. `event` holds the attributes that the parent passes on.
void placeAtEvent(Recorder& recorder, const std::deque<Float>& event) {
    const auto given = [&](int first) { return Vec3{event[first], event[first + 1], event[first + 2]}; };
    if (const std::optional<int> normal = recorder.emitter.layout.surfaceNormal)
        recorder.setVectorAt(*normal, given(*normal));
    const Axes axes = recorder.turnedAxes();
    recorder.setPosition(given(attribute::Position) + axes(recorder.position()));
    recorder.setVelocity(given(attribute::Velocity) + axes(recorder.velocity()));
    if (recorder.emitter.world) recorder.setVectorAt(attribute::Anchor, given(attribute::Anchor));
    for (int index = attribute::Color;
         index < attribute::Color + 4 && recorder.emitter.wiring.isTinted[recorder.emitter.index]; ++index)
        if (!recorder.emitter.layout.attributes[index].constant)
            recorder.attributes[index] = recorder.attributes[index] * event[index];
}

/// Puts back what the host has said of a supplied particle.
void keepSupplied(Recorder& recorder, const std::deque<Float>& stored) {
    for (int index = 0; recorder.emitter.isSupplied && index < attribute::FirstOwn; ++index)
        if (index != attribute::Life) recorder.attributes[index] = stored[index];
}

Layout layoutStoringEverything(const EmitterContext& context) {
    Layout layout;
    layout.attributes.resize(attribute::FirstOwn);
    if (context.variant.spawns)
        layout.attributes.resize(attribute::FirstOwn + spawned::Count, {{}, 0.0F, false, {}, 0, true});
    if (context.wiring.isTurned[context.index]) {
        layout.surfaceNormal = static_cast<int>(layout.attributes.size());
        layout.attributes.resize(layout.attributes.size() + 3, {{}, 0.0F, true, {}});
    }
    if (!findInherited(context.config).empty()) {
        layout.firstInherited = static_cast<int>(layout.attributes.size());
        layout.inheritedCount = static_cast<int>(context.wiring.inherited.size());
        layout.attributes.resize(layout.attributes.size() + layout.inheritedCount,
                                 {{}, 0.0F, true, {}, 0, false, true});
    }
    layout.attributes[attribute::Life].initial = defaultLife;
    layout.attributes[attribute::Size].initial = defaultSize;
    for (int channel = 0; channel < 4; ++channel) layout.attributes[attribute::Color + channel].initial = 1.0F;
    for (Layout::Attribute& each : layout.attributes) each.column = layout.columnCount++;
    return layout;
}

void addOutcomes(std::vector<Kernel::Output>& outputs, int firstSlot, std::initializer_list<int> results) {
    for (const int result : results) outputs.push_back({firstSlot++, result});
}

/// Records a turn of an emitter with long steps, or a birth into it; see kernel/LongSteps.h.
Kernel recordLongStep(EmitterContext& context, Stride stride) {
    const Builder builder;
    Recorder recorder(context);
    const std::deque<Float> stored = recorder.attributes;
    const double multiple = context.stepMultiple;
    const Float age = stored[attribute::Age];
    const Boolean isTurn = recordLag(context) > multiple - 1.5;
    const Boolean isNew = stride == Stride::Given ? Float(load(Op::Attribute, context.layout.columnCount)) > age + 0.5
                                                  : Boolean(stride != Stride::Step);

    // These are in steps. A birth since the last turn has a negative age there.
    const Float ageAtTurn = select(isNew, age + select(isTurn, 1.0, -recordLag(context)), age);
    const Float drift = select(isNew, 0.0, min(age, multiple));
    const Float livedBeforeTurn = select(isNew, max(ageAtTurn, 0.0), 0.0);
    const Float kick = livedBeforeTurn + (drift + min(ageAtTurn + multiple, multiple)) * 0.5;

    if (stride == Stride::Step || stride == Stride::Given)
        recorder.setPosition(recorder.position() + recorder.velocity() * (drift * context.step));
    recorder.time = recorder.time + context.step;
    recorder.age = max(ageAtTurn, 0.0) * context.step;
    recorder.dt = kick * context.step;
    runUpdateModules(recorder, ModuleType::Phase::BeforeMotion);
    const bool isShort = stride == Stride::Step || stride == Stride::SinceBirth;
    Vec3 position = recorder.position();
    if (stride != Stride::Step) {
        Recorder flown = recorder;
        flown.dt = livedBeforeTurn * context.step;
        recordMotion(flown, isShort);
        position = flown.position();
    }
    recordMotion(recorder, isShort);
    recorder.setPosition(position);
    recorder.attributes[attribute::Age] = ageAtTurn + multiple;
    runUpdateModules(recorder, ModuleType::Phase::AfterMotion);
    recorder.dies = recorder.dies | (ageAtTurn >= recorder.life() * (1.0 / context.step));
    runHooks(recorder, &ModuleType::recordAfterStep);

    // The GPU runs the kernel in every step.
    const Boolean acts = stride == Stride::Given ? isNew | isTurn : Boolean(true);
    for (std::size_t index = 0; index < stored.size(); ++index)
        recorder.attributes[index] = select(acts, recorder.attributes[index], stored[index]);
    std::vector<Kernel::Output> outputs = changedColumns(recorder, stored);
    addOutcomes(outputs, context.layout.columnCount + outcome::Dies, {(recorder.dies & acts).index});
    return builder.finish(std::move(outputs));
}

Kernel recordStep(EmitterContext& context, Stride stride, bool full) {
    if (context.stepMultiple > 1) return recordLongStep(context, stride);
    const Builder builder;
    Recorder recorder(context);
    const std::deque<Float> stored = recorder.attributes;
    const Float ageAfter = stored[attribute::Age] + 1.0;
    recorder.dt = stride == Stride::Step ? Float(context.step) : ageAfter * context.step;
    if (stride == Stride::Given) recorder.dt = Float(load(Op::Attribute, context.layout.columnCount)) * context.step;
    // Forces are sampled at the step's midpoint, which is exact for those that change at a steady rate.
    const Float stepEnd = recorder.time + context.step;
    recorder.time = stepEnd - recorder.dt * 0.5;
    recorder.age = ageAfter * context.step - recorder.dt * 0.5;
    runUpdateModules(recorder, ModuleType::Phase::BeforeMotion);
    runUpdateModules(recorder, ModuleType::Phase::Obstacle);
    Flight flight{recorder.position(), recorder.velocity(), {}};
    flight.travel = recordMotion(recorder, stride == Stride::Step || stride == Stride::SinceBirth);
    const bool probes = !full && !recorder.obstacles.empty();
    const Boolean touches = probes ? recordProbe(recorder, flight) : Boolean();
    full = full && !recorder.obstacles.empty();
    const Impact impact = full ? recordCollisions(recorder, flight) : Impact();
    recorder.time = stepEnd;
    recorder.age = ageAfter * context.step;
    recorder.attributes[attribute::Age] = ageAfter;
    recordFreeze(recorder,
                 {stored[attribute::Position], stored[attribute::Position + 1], stored[attribute::Position + 2]});
    runUpdateModules(recorder, ModuleType::Phase::AfterMotion);
    const std::vector<Kernel::Output> events = runTriggers(recorder, flight, impact);
    runHooks(recorder, &ModuleType::recordAfterStep);
    recordClearance(recorder);
    for (std::size_t index = 0; index < stored.size(); ++index)
        recorder.attributes[index] = select(touches, stored[index], recorder.attributes[index]);

    std::vector<Kernel::Output> outputs = changedColumns(recorder, stored);
    const int first = context.layout.columnCount;
    addOutcomes(outputs, first + outcome::Dies, {recorder.dies.index});
    for (const Kernel::Output& event : events)
        outputs.push_back({first + outcome::Count + event.slot, event.instruction});
    if (probes) addOutcomes(outputs, first + outcome::Touches, {touches.index});
    if (full)
        addOutcomes(outputs, first + outcome::Strikes,
                    {impact.happens.index, impact.stopsEmitter.index, impact.moment.index, impact.position.x.index,
                     impact.position.y.index, impact.position.z.index, impact.normal.x.index, impact.normal.y.index,
                     impact.normal.z.index, impact.module.index});
    return builder.finish(std::move(outputs));
}

} // namespace

Kernel recordInit(EmitterContext& context, bool fromEvent) {
    const Builder builder;
    Recorder recorder(context);
    const std::deque<Float> stored = recorder.attributes;
    for (int index = 0; index < static_cast<int>(stored.size()); ++index)
        if (index < attribute::Age || (index >= attribute::Anchor && !isOfSpawn(context, index)))
            recorder.attributes[index] = context.layout.attributes[index].initial;
    const Float stepsUntilBirth = -stored[attribute::Age];
    recorder.time = recorder.time + stepsUntilBirth * context.step;
    const Vec3 carried = context.variant.spawns ? Vec3{stored[attribute::Velocity], stored[attribute::Velocity + 1],
                                                       stored[attribute::Velocity + 2]}
                                                : Vec3();
    if (fromEvent) takeFromParent(recorder, stored);
    recorder.isAtBirth = true;
    runInitModules(recorder, {});
    recorder.isAtBirth = false;
    if (!fromEvent) recorder.setPosition(recorder.position() + recorder.origin());
    if (fromEvent) placeAtEvent(recorder, stored);
    else if (recorder.hasPlacement())
        placeOnPath(recorder, context.world ? stepsUntilBirth / load(Op::Input, input::Span) : Float(), carried);
    keepSupplied(recorder, stored);
    runHooks(recorder, &ModuleType::recordBirth);
    keepSupplied(recorder, stored);
    runUpdateModules(recorder, ModuleType::Phase::Obstacle);
    recordClearance(recorder);
    return builder.finish(changedColumns(recorder, stored));
}

Update recordUpdate(EmitterContext& context, Stride stride) {
    Update update{recordStep(context, stride, false), {}};
    const auto probes = [&](const Kernel::Output& output) {
        return output.slot == context.layout.columnCount + outcome::Touches;
    };
    if (std::any_of(update.quick.outputs.begin(), update.quick.outputs.end(), probes))
        update.full = recordStep(context, stride, true);
    return update;
}

Kernel recordAnyUpdate(EmitterContext& context) { return recordStep(context, Stride::Given, true); }

void recordFlight(Recorder& recorder) {
    const Float born = recorder.time;
    recorder.dt = recorder.attributes[attribute::Age] * recorder.emitter.step;
    recorder.age = recorder.dt * 0.5;
    recorder.time = born + recorder.age;
    runUpdateModules(recorder, ModuleType::Phase::BeforeMotion);
    recordMotion(recorder, false);
    recorder.age = recorder.dt;
    recorder.time = born + recorder.age;
    runUpdateModules(recorder, ModuleType::Phase::AfterMotion);
}

Kernel recordAction(EmitterContext& context, const std::string& action) {
    const Builder builder;
    Recorder recorder(context);
    const std::deque<Float> stored = recorder.attributes;
    recorder.age = stored[attribute::Age] * context.step;
    asAtBirth(recorder, [&] { runInitModules(recorder, action); });
    return builder.finish(changedColumns(recorder, stored));
}

void planLayout(EmitterContext& context, const std::vector<std::string>& actions) {
    context.layout = layoutStoringEverything(context);

    // A module that a trigger switches must find the values there before it runs.
    for (const auto& [name, range] : context.scope.values)
        if (name.rfind(parentPrefix, 0) != 0)
            context.layout.attributes.push_back(
                {valueAttribute(name), 0.0F, false, {}, context.layout.columnCount++, false, true});

    // Modules declare their own attributes as they are first recorded.
    recordInit(context, false);
    recordUpdate(context, Stride::Step);
    for (const std::string& action : actions) recordAction(context, action);
    recordRender(context);

    const Update update = recordUpdate(context, Stride::Step);
    std::vector<Kernel> later{update.quick, update.full};
    for (const std::string& action : actions) later.push_back(recordAction(context, action));
    const Kernel init = recordInit(context, false);
    const Kernel ofChild = context.layout.inheritedCount > 0 ? recordInit(context, true) : Kernel();

    Layout& layout = context.layout;
    for (const Kernel& kernel : later)
        for (const Kernel::Output& output : kernel.outputs)
            if (output.slot < layout.columnCount) layout.attributes[output.slot].changesAfterBirth = true;
    for (const Kernel::Output& output : init.outputs) {
        const Instruction& result = init.code[output.instruction];
        Layout::Attribute& each = layout.attributes[output.slot];
        if (output.slot >= attribute::Anchor && result.op == Op::Constant && !each.changesAfterBirth)
            each.constant = floatOf(result.immediate);
    }
    // What is constant for the emitter's own births may differ for children.
    for (const Kernel::Output& output : ofChild.outputs)
        if (output.slot >= attribute::Life && ofChild.code[output.instruction].op != Op::Constant)
            layout.attributes[output.slot].constant.reset();
    for (int channel = 0; channel < 4 && context.wiring.isTinted[context.index]; ++channel)
        layout.attributes[attribute::Color + channel].constant.reset();
    if (context.variant.spawns) later.insert(later.end(), {init, recordInit(context, true), recordRender(context)});
    if (context.isMark) later.push_back(recordMark(context));
    dropUnreadSpawnWords(context, later);
    layout.columnCount = 0;
    for (Layout::Attribute& each : layout.attributes)
        if (!each.constant) each.column = layout.columnCount++;
}

} // namespace osgParticleLesson
