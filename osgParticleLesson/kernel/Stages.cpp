#include "kernel/Stages.h"

#include "kernel/Motion.h"
#include "model/Registry.h"

namespace osgParticleLesson {
namespace {

using Stage = ModuleInfo::Stage;

constexpr float defaultLife = 1.0F;
constexpr float defaultSize = 0.1F;

template <typename Visit> void forEachModule(Recorder& recorder, Visit visit) {
    const EmitterConfig::Modules& modules = recorder.emitter.config.getModules();
    for (std::size_t index = 0; index < modules.size(); ++index) {
        if (!modules[index]->get("enabled").toFlag()) continue;
        recorder.enter(index);
        visit(*static_cast<const ModuleType*>(modules[index]->getInfo()));
    }
}

/// `action` is empty at birth.
void runInitModules(Recorder& recorder, const std::string& action) {
    forEachModule(recorder, [&](const ModuleType& type) {
        if (type.stage != Stage::Init || recorder.value("action").text != action) return;
        const std::vector<Float> before = recorder.attributes;
        type.record(recorder);
        if (recorder.chosen("generation", "all")) return;
        const Bool applies =
            recorder.chosen("generation", "first") ? recorder.generation() < 0.5 : recorder.generation() > 0.5;
        for (std::size_t index = 0; index < before.size(); ++index)
            recorder.attributes[index] = select(applies, recorder.attributes[index], before[index]);
    });
}

void runUpdateModules(Recorder& recorder, ModuleType::Phase phase) {
    forEachModule(recorder, [&](const ModuleType& type) {
        if (type.stage == Stage::Update && type.phase == phase) type.record(recorder);
    });
}

std::vector<Kernel::Output> changedColumns(const Recorder& recorder, const std::vector<Float>& before) {
    std::vector<Kernel::Output> outputs;
    for (std::size_t index = 0; index < before.size(); ++index) {
        const Layout::Attribute& each = recorder.emitter.layout.attributes[index];
        if (!each.constant && recorder.attributes[index].index != before[index].index)
            outputs.push_back({each.column, recorder.attributes[index].index});
    }
    return outputs;
}

bool same(const Vec3& a, const Vec3& b) {
    return a.x.index == b.x.index && a.y.index == b.y.index && a.z.index == b.z.index;
}

/// Puts a particle born `share` of the way along the emitter's path into the world.
void placeInWorld(Recorder& recorder, Float share) {
    const Axes start = Recorder::inputAxes(input::StartAxes);
    const Axes end = Recorder::inputAxes(input::EndAxes);
    const Axes axes{mix(start.x, end.x, share), mix(start.y, end.y, share), mix(start.z, end.z, share)};
    const Vec3 origin = mix(Recorder::inputVector(input::StartOrigin), Recorder::inputVector(input::EndOrigin), share);
    recorder.setPosition(origin + axes(recorder.position()));
    recorder.setVelocity(axes(recorder.velocity()));
    recorder.setVectorAt(attribute::Anchor, Recorder::inputVector(input::Anchor));
}

Layout layoutStoringEverything() {
    Layout layout;
    layout.attributes.resize(attribute::FirstOwn);
    layout.attributes[attribute::Life].initial = defaultLife;
    layout.attributes[attribute::Size].initial = defaultSize;
    for (int channel = 0; channel < 4; ++channel) layout.attributes[attribute::Color + channel].initial = 1.0F;
    for (Layout::Attribute& each : layout.attributes) each.column = layout.columnCount++;
    return layout;
}

} // namespace

Kernel recordInit(EmitterContext& context) {
    const Builder builder;
    Recorder recorder(context);
    const std::vector<Float> stored = recorder.attributes;
    for (int index = 0; index < static_cast<int>(stored.size()); ++index)
        if (index < attribute::Age || index >= attribute::Anchor)
            recorder.attributes[index] = context.layout.attributes[index].initial;
    const Float stepsUntilBirth = -stored[attribute::Age];
    recorder.time = recorder.time + stepsUntilBirth * context.step;
    runInitModules(recorder, {});
    if (context.world) placeInWorld(recorder, stepsUntilBirth / load(Op::Input, input::Span));
    return builder.finish(changedColumns(recorder, stored));
}

Kernel recordUpdate(EmitterContext& context, Stride stride) {
    const Builder builder;
    Recorder recorder(context);
    const std::vector<Float> stored = recorder.attributes;
    const Float ageAfter = stored[attribute::Age] + 1.0;
    recorder.dt = stride == Stride::Step ? Float(context.step) : ageAfter * context.step;
    // Forces are taken at the middle of the step, which is exact for those that change at a steady rate.
    const Float stepEnd = recorder.time + context.step;
    recorder.time = stepEnd - recorder.dt * 0.5;
    recorder.age = ageAfter * context.step - recorder.dt * 0.5;
    runUpdateModules(recorder, ModuleType::Phase::BeforeMotion);
    recordMotion(recorder, stride != Stride::Leap);
    recorder.time = stepEnd;
    recorder.age = ageAfter * context.step;
    runUpdateModules(recorder, ModuleType::Phase::AfterMotion);
    recorder.attributes[attribute::Age] = ageAfter;

    std::vector<Kernel::Output> outputs = changedColumns(recorder, stored);
    const Bool dies = recorder.dies | (ageAfter >= recorder.life() * (1.0 / context.step));
    outputs.push_back({context.layout.deathSlot(), dies.index});
    return builder.finish(std::move(outputs));
}

Kernel recordAction(EmitterContext& context, const std::string& action) {
    const Builder builder;
    Recorder recorder(context);
    const std::vector<Float> stored = recorder.attributes;
    const Vec3 position = recorder.position();
    const Vec3 velocity = recorder.velocity();
    const Vec3 positionInEmitter = recorder.positionInEmitter();
    const Vec3 velocityInEmitter = recorder.toEmitter(velocity);
    recorder.setPosition(positionInEmitter);
    recorder.setVelocity(velocityInEmitter);
    runInitModules(recorder, action);

    const Axes axes = recorder.emitterAxes();
    recorder.setVelocity(same(recorder.velocity(), velocityInEmitter) ? velocity : axes(recorder.velocity()));
    if (same(recorder.position(), positionInEmitter)) {
        recorder.setPosition(position);
    } else if (context.world) {
        recorder.setPosition(Recorder::inputVector(input::StartOrigin) + axes(recorder.position()));
        recorder.setVectorAt(attribute::Anchor, Recorder::inputVector(input::Anchor));
    }
    return builder.finish(changedColumns(recorder, stored));
}

Kernel recordRender(EmitterContext& context) {
    const Builder builder;
    Recorder recorder(context);
    const Float lead = load(Op::Input, input::Span);
    const Float ageInSteps = recorder.attributes[attribute::Age] + lead;
    recorder.time = recorder.time + lead * context.step;
    recorder.age = ageInSteps * context.step;
    recorder.dt = min(lead, ageInSteps) * context.step;
    forEachModule(recorder, [&](const ModuleType& type) {
        if (type.stage == Stage::Render) type.record(recorder);
        else if (type.recordRender) type.recordRender(recorder);
    });

    const Vec3 position = recorder.position() + recorder.velocity() * (recorder.dt * recorder.motion.pace);
    const Vec3 anchor = recorder.vectorAt(attribute::Anchor);
    const Vec3& offset = recorder.drawOffset;
    const Rgba color = recorder.particleColor();
    const Float size = select(ageInSteps > recorder.life() * (1.0 / context.step), 0.0, recorder.size());
    const std::array<Float, drawn::Count> slots{position.x, position.y, position.z, anchor.x, anchor.y,
                                                anchor.z,   offset.x,   offset.y,   offset.z, color.r,
                                                color.g,    color.b,    color.a,    size};
    std::vector<Kernel::Output> outputs(slots.size());
    for (int slot = 0; slot < drawn::Count; ++slot) outputs[slot] = {slot, slots.at(slot).index};
    return builder.finish(std::move(outputs));
}

void planLayout(EmitterContext& context, const std::vector<std::string>& actions) {
    context.layout = layoutStoringEverything();
    const std::size_t computedBefore = context.computedInputs.size();
    std::vector<Kernel> later{recordUpdate(context, Stride::Step)};
    for (const std::string& action : actions) later.push_back(recordAction(context, action));
    const Kernel init = recordInit(context);
    context.computedInputs.resize(computedBefore);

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
    layout.columnCount = 0;
    for (Layout::Attribute& each : layout.attributes)
        if (!each.constant) each.column = layout.columnCount++;
}

} // namespace osgParticleLesson
