#include "kernel/Rendering.h"

#include "kernel/Collision.h"
#include "kernel/ModuleWalk.h"
#include "model/SpriteKinds.h"

namespace osgParticleLesson {
namespace {

void runRenderModules(Recorder& recorder, bool thoseThatPlace) {
    forEachModule(recorder, [&](const ModuleType& type) {
        if (type.stage == ModuleInfo::Stage::Render && (type.phase == ModuleType::Phase::Place) == thoseThatPlace)
            type.record(recorder);
    });
}

/// Leaves the particle where and how it is drawn.
void show(Recorder& recorder) {
    EmitterContext& context = recorder.emitter;
    const Float lead = load(Op::Input, input::Span);
    const Float ageInSteps = recorder.attributes[attribute::Age] + lead;
    recorder.time = recorder.time + lead * context.step;
    recorder.age = ageInSteps * context.step;
    recorder.dt = min(min(lead, ageInSteps), clearanceOf(recorder)) * context.step;

    context.look.inWorld = context.world;
    Recorder::Drawing& drawing = recorder.drawing;
    drawing.glow = context.config.get("blend").text == "additive" ? 1.0 : 0.0;
    drawing.lit = context.config.get("lighting").toNumber();
    drawing.along = recorder.age / max(recorder.life(), 1e-9);
    drawing.age = ageInSteps;
    recorder.enter(context.config.getModules().size());
    if (const int cells = spriteKindOf(context.config).cells; cells > 1)
        drawing.cell = floor(recorder.random() * cells);

    forEachModule(recorder, [&](const ModuleType& type) {
        if (type.recordRender) type.recordRender(recorder);
    });
    recorder.setPosition(recorder.position() + recorder.velocity() * (recorder.dt * recorder.motion.pace));
    if (const Float* const aspect = recorder.findAttribute(aspectName)) drawing.aspect = *aspect;
    runRenderModules(recorder, true);
    runRenderModules(recorder, false);
    recorder.size() = select(ageInSteps > recorder.life() * (1.0 / context.step), 0.0, recorder.size());
}

} // namespace

Kernel recordRender(EmitterContext& context, bool forBounds) {
    const Builder builder;
    Recorder recorder(context);
    recorder.isForBounds = forBounds;
    show(recorder);

    std::vector<Kernel::Output> outputs;
    const auto put = [&](int slot, std::initializer_list<Float> results) {
        for (const Float result : results) outputs.push_back({slot++, result.index});
    };
    const auto putVector = [&](int slot, const Vec3& vector) { put(slot, {vector.x, vector.y, vector.z}); };
    const Recorder::Drawing& drawing = recorder.drawing;
    const Rgba color = recorder.particleColor();
    putVector(drawn::Position, recorder.position());
    putVector(drawn::Anchor, recorder.vectorAt(attribute::Anchor));
    putVector(drawn::Offset, drawing.offset);
    put(drawn::Color, {color.r, color.g, color.b, color.a, recorder.size()});
    putVector(drawn::Axis, drawing.axis);
    put(drawn::Aspect, {drawing.aspect, drawing.stretch, drawing.turn});
    putVector(drawn::Up, drawing.up);
    put(drawn::Pivot, {drawing.pivotX, drawing.pivotY, drawing.leastPixels, drawing.mostPixels});
    put(drawn::Cell, {drawing.cell, drawing.nextCell, drawing.cellBlend});
    put(drawn::Glow, {drawing.glow, drawing.lit, drawing.along, drawing.age});
    return builder.finish(std::move(outputs));
}

Rgba recordDrawnColor(const Recorder& stepped) {
    Recorder recorder = stepped;
    forEachModule(recorder, [&](const ModuleType& type) {
        if (type.stage == ModuleInfo::Stage::Render && !type.dependsOnView) type.record(recorder);
    });
    return recorder.particleColor();
}

Kernel recordDepth(EmitterContext& context) {
    const Builder builder;
    Recorder recorder(context);
    show(recorder);
    const Float depth = dot(Recorder::inputVector(context.look.inWorld ? input::SightInWorld : input::SightInLocal),
                            recorder.fromEye()) +
                        dot(Recorder::inputVector(input::SightInLocal), recorder.drawing.offset);
    return builder.finish({{0, depth.index}});
}

} // namespace osgParticleLesson
