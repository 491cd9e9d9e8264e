#include "kernel/ModuleWalk.h"

namespace osgParticleLesson {
namespace {

bool same(const Vec3& a, const Vec3& b) {
    return a.x.index == b.x.index && a.y.index == b.y.index && a.z.index == b.z.index;
}

} // namespace

void forEachModule(Recorder& recorder, const std::function<void(const ModuleType&)>& visit) {
    const EmitterContext& context = recorder.emitter;
    const EmitterConfig::Modules& modules = context.config.getModules();
    for (std::size_t index = 0; index < modules.size(); ++index) {
        const ModuleType& type = typeOf(*modules[index]);
        Boolean isOn = modules[index]->get("enabled").toFlag();
        if (const std::optional<std::size_t> own = context.wiring.switchOf(context.index, index))
            isOn = Float(load(Op::Input, context.wiring.switches[*own].input)) > 0.5;
        if (type.stage == ModuleInfo::Stage::Update && context.applied.count(index) > 0)
            isOn = isOn | (recorder.ownAttribute(appliedName(index), 0.0F) > 0.5);
        recorder.enter(index);
        recorder.when(isOn, [&] { visit(type); });
    }
}

void asAtBirth(Recorder& recorder, const std::function<void()>& record) {
    const Vec3 position = recorder.position();
    const Vec3 velocity = recorder.velocity();
    const Vec3 positionInEmitter = recorder.positionInEmitter();
    const Vec3 velocityInEmitter = recorder.toEmitter(velocity);
    recorder.setPosition(positionInEmitter);
    recorder.setVelocity(velocityInEmitter);
    recorder.isAtBirth = true;
    record();
    recorder.isAtBirth = false;

    const Axes axes = recorder.emitterAxes();
    recorder.setVelocity(same(recorder.velocity(), velocityInEmitter) ? velocity : axes(recorder.velocity()));
    if (same(recorder.position(), positionInEmitter)) {
        recorder.setPosition(position);
    } else if (!recorder.hasPlacement()) {
        recorder.setPosition(recorder.position() + recorder.origin());
    } else {
        const Placement placed = recorder.placement();
        recorder.setPosition((recorder.passage ? placed.endOrigin : placed.startOrigin) +
                             axes(recorder.position() + recorder.origin()));
        if (recorder.emitter.world) recorder.setVectorAt(attribute::Anchor, placed.anchor);
    }
}

} // namespace osgParticleLesson
