#include "kernel/Rendering.h"

#include "kernel/Collision.h"
#include "kernel/LongSteps.h"
#include "kernel/ModuleWalk.h"
#include "kernel/Stages.h"
#include "model/SpriteKinds.h"

namespace osgParticleLesson {
namespace {

/// Fills consecutive output slots.
struct Outputs {
    void put(int slot, std::initializer_list<Float> results) {
        for (const Float result : results) all.push_back({slot++, result.index});
    }
    void putVector(int slot, const Vec3& vector) { put(slot, {vector.x, vector.y, vector.z}); }

    std::vector<Kernel::Output> all;
};

void runRenderModules(Recorder& recorder, bool thoseThatPlace) {
    forEachModule(recorder, [&](const ModuleType& type) {
        if (type.stage == ModuleInfo::Stage::Render && (type.phase == ModuleType::Phase::Place) == thoseThatPlace)
            type.record(recorder);
    });
}

/// Stores the facing and the texture's grid in the look, if they are constants that no trigger can change.
void noteLayout(const Recorder::Drawing& drawing, Look& look) {
    const std::optional<float> facing = known(drawing.facing);
    const std::optional<float> columns = known(drawing.columns);
    const std::optional<float> rows = known(drawing.rows);
    look.isSwitched = !facing || !columns || !rows;
    look.facing = static_cast<Look::Facing>(facing.value_or(0.0F));
    look.columns = static_cast<int>(columns.value_or(1.0F));
    look.rows = static_cast<int>(rows.value_or(1.0F));
}

/// The index after the last module that can ever act. It seeds the sprite's random cell, which trailing disabled
/// modules must not change.
std::size_t endOfModulesInUse(const EmitterContext& context) {
    const EmitterConfig::Modules& modules = context.config.getModules();
    std::size_t end = modules.size();
    while (end > 0 && !modules[end - 1]->get("enabled").toFlag() && !context.wiring.switchOf(context.index, end - 1) &&
           context.applied.count(end - 1) == 0)
        --end;
    return end;
}

/// Runs the render modules, which leave the recorder holding the particle as it is drawn.
void show(Recorder& recorder) {
    EmitterContext& context = recorder.emitter;
    const Float lead = context.isSupplied ? Float(0.0) : Float(load(Op::Input, input::Span));
    Float ageInSteps = recorder.attributes[attribute::Age] + lead;
    if (context.isSupplied) ageInSteps = ageInSteps * (recorder.life() * (1.0 / context.step));
    Float mostAhead = min(lead, clearanceOf(recorder));
    if (context.stepMultiple > 1) {
        const Float lag = recordLag(context);
        ageInSteps = ageInSteps + select(recorder.attributes[attribute::Age] > 0.5, lag - context.stepMultiple, 0.0);
        mostAhead = lead + lag;
    }
    recorder.time = recorder.time + lead * context.step;
    recorder.age = ageInSteps * context.step;
    recorder.dt = context.isSupplied ? Float(0.0) : min(mostAhead, ageInSteps) * context.step;

    context.look.inWorld = context.world;
    Recorder::Drawing& drawing = recorder.drawing;
    drawing.glow = context.config.get("blend").text == "additive" ? 1.0 : 0.0;
    drawing.lit = context.config.get("lighting").toNumber();
    drawing.along = recorder.age / max(recorder.life(), 1e-9);
    drawing.age = ageInSteps;
    recorder.enter(endOfModulesInUse(context));
    if (const int cells = spriteKindOf(context.config).cells; cells > 1)
        drawing.cell = floor(recorder.random() * cells);

    forEachModule(recorder, [&](const ModuleType& type) {
        if (type.recordRender) type.recordRender(recorder);
    });
    recorder.setPosition(recorder.position() + recorder.velocity() * (recorder.dt * recorder.motion.pace));
    if (context.world && !recorder.isForBounds && !context.isSupplied)
        recorder.setVectorAt(attribute::Anchor,
                             recorder.vectorAt(attribute::Anchor) + Recorder::inputVector(input::Shift));
    if (const Float* const aspect = recorder.findAttribute(aspectName)) drawing.aspect = *aspect;
    drawing.unwrapped = recorder.position();
    runRenderModules(recorder, true);
    runRenderModules(recorder, false);
    forEachModule(recorder, [&](const ModuleType& type) {
        if (type.recordAfterRender) type.recordAfterRender(recorder);
    });
    noteLayout(drawing, context.look);
    for (int channel = 0; channel < 4 && context.variant.spawns; ++channel) {
        Float& own = recorder.attributes[attribute::Color + channel];
        own = own * recorder.attributes[attribute::FirstOwn + spawned::Color + channel];
    }

    // A stand-in is also shown at times before some of its particles were born.
    constexpr double rounding = 0.01;
    recorder.size() = select(ageInSteps > recorder.life() * (1.0 / context.step), 0.0,
                             select(ageInSteps < -rounding, 0.0, recorder.size()));
}

/// A mark's box, in the world.
struct MarkShape {
    Vec3 offset; ///< From the particle to the box's centre.
    Vec3 normal, top;
    Float width, length, thickness;
};

/// The Mark module leaves the node's axes at the birth, with their scale, as the drawing's axis and up.
MarkShape showMark(Recorder& recorder) {
    recordFlight(recorder);
    show(recorder);
    const Recorder::Drawing& drawing = recorder.drawing;
    const Float scale = length(drawing.axis);
    const Vec3 normal = normalize(drawing.axis);
    const Vec3 side = normalize(cross(drawing.up, normal));
    const Axes axes{side, cross(normal, side), normal};
    const Vec3 top = axes({-sinTurns(drawing.turn), cosTurns(drawing.turn), 0.0});
    const Float width = recorder.size() * scale;
    const Float height = width * drawing.aspect;
    return {axes(drawing.offset) * scale - cross(top, normal) * (drawing.pivotX * width) -
                top * (drawing.pivotY * height),
            normal,
            top,
            width,
            height,
            drawing.thickness * scale};
}

} // namespace

Kernel recordRender(EmitterContext& context, bool forBounds) {
    const Builder builder;
    Recorder recorder(context);
    recorder.isForBounds = forBounds;
    show(recorder);

    Outputs outputs;
    const Recorder::Drawing& drawing = recorder.drawing;
    const Rgba color = recorder.particleColor();
    outputs.putVector(drawn::Position, recorder.position());
    outputs.putVector(drawn::Anchor, recorder.vectorAt(attribute::Anchor));
    outputs.putVector(drawn::Offset, drawing.offset);
    outputs.put(drawn::Color, {color.r, color.g, color.b, color.a, recorder.size()});
    outputs.putVector(drawn::Axis, drawing.axis);
    outputs.put(drawn::Aspect, {drawing.aspect, drawing.stretch, drawing.turn});
    outputs.putVector(drawn::Up, drawing.up);
    outputs.put(drawn::Pivot, {drawing.pivotX, drawing.pivotY, drawing.leastPixels, drawing.mostPixels});
    outputs.put(drawn::Cell, {drawing.cell, drawing.nextCell, drawing.cellBlend});
    outputs.put(drawn::Glow, {drawing.glow, drawing.lit, drawing.along, drawing.facing, drawing.columns, drawing.rows});
    outputs.putVector(drawn::TrailHead, drawing.trailHead);
    outputs.put(drawn::Age, {drawing.age});
    outputs.put(drawn::Temperature, {drawing.temperature, drawing.absorption});
    outputs.putVector(drawn::Velocity, forBounds ? Vec3{} : recorder.velocity() * recorder.motion.pace);
    return builder.finish(std::move(outputs.all));
}

Rgba recordDrawnColor(const Recorder& stepped) {
    Recorder recorder = stepped;
    forEachModule(recorder, [&](const ModuleType& type) {
        if (type.stage == ModuleInfo::Stage::Render && !type.dependsOnView) type.record(recorder);
    });
    return recorder.particleColor();
}

Kernel recordInView(EmitterContext& context) {
    const Builder builder;
    Recorder recorder(context);
    show(recorder);
    const Recorder::Drawing& drawing = recorder.drawing;
    const Axes localToView = Recorder::inputAxes(input::LocalToView);
    const Axes toView = context.look.inWorld ? Recorder::inputAxes(input::WorldToView) : localToView;
    const Vec3 center = toView(recorder.fromEye()) + localToView(drawing.offset);

    Outputs outputs;
    outputs.putVector(seen::Center, center);
    if (const bool isRibbon = context.look.primitive == Look::Primitive::Ribbon;
        isRibbon || context.look.primitive == Look::Primitive::Billboard) {
        const Rgba color = recorder.particleColor();
        outputs.put(seen::Color, {color.r, color.g, color.b, color.a});
        outputs.put(seen::Shape,
                    {recorder.size(), drawing.aspect, isRibbon ? drawing.along : drawing.turn, drawing.cell});
        outputs.put(seen::Shading, {drawing.nextCell, drawing.cellBlend, drawing.glow, drawing.lit});
        outputs.put(seen::PivotAndPixels, {drawing.pivotX, drawing.pivotY, drawing.leastPixels, drawing.mostPixels});
        outputs.put(seen::AxisAndStretch, {drawing.axis.x, drawing.axis.y, drawing.axis.z, drawing.stretch});
        outputs.putVector(seen::Up, drawing.up);
        outputs.put(seen::Up + 3, {drawing.temperature});
        outputs.put(seen::Velocity + 3, {drawing.absorption});
        const Vec3 carried = context.look.inWorld ? Vec3{} : Recorder::inputVector(input::Velocity);
        outputs.putVector(seen::Velocity, toView(recorder.velocity() * recorder.motion.pace) +
                                              Recorder::inputAxes(input::WorldToView)(carried));
    }
    return builder.finish(std::move(outputs.all));
}

Kernel recordMark(EmitterContext& context) {
    const Builder builder;
    Recorder recorder(context);
    const MarkShape shape = showMark(recorder);
    const Recorder::Drawing& drawing = recorder.drawing;
    const Axes toView = Recorder::inputAxes(input::WorldToView);
    const Float viewScale = length(toView.x);
    const Rgba color = recorder.particleColor();
    const bool isRibbon = context.look.primitive == Look::Primitive::Ribbon;

    Outputs outputs;
    outputs.putVector(marked::Center, toView(recorder.fromEye() + shape.offset));
    outputs.put(marked::Color, {color.r, color.g, color.b, color.a});
    outputs.putVector(marked::Normal, toView(shape.normal) * (1.0 / viewScale));
    outputs.put(marked::Normal + 3, {shape.width * viewScale});
    outputs.putVector(marked::Top, isRibbon ? Vec3() : toView(shape.top) * (1.0 / viewScale));
    outputs.put(marked::Top + 3, {isRibbon ? drawing.along : shape.length * viewScale});
    outputs.put(marked::Limits, {shape.thickness * viewScale, drawing.steepest, drawing.glow, drawing.lit});
    outputs.put(marked::Cell, {drawing.cell, drawing.nextCell, drawing.cellBlend, drawing.temperature});
    outputs.putVector(marked::Zenith, toView(recorder.uprightAxes().z) * (1.0 / viewScale));
    outputs.put(marked::Zenith + 3, {drawing.absorption});
    return builder.finish(std::move(outputs.all));
}

Kernel recordMarkExtent(EmitterContext& context) {
    const Builder builder;
    Recorder recorder(context);
    const MarkShape shape = showMark(recorder);
    Outputs outputs;
    outputs.putVector(0, recorder.position() + shape.offset);
    outputs.put(3, {length(Vec3{shape.width * 0.5, shape.length * 0.5, shape.thickness})});
    return builder.finish(std::move(outputs.all));
}

} // namespace osgParticleLesson
