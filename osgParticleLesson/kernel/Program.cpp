#include "kernel/Program.h"

#include "kernel/Analysis.h"

#include "kernel/Rendering.h"
#include "model/Registry.h"

#include <cmath>

namespace osgParticleLesson {

std::shared_ptr<const Program> Program::of(const Effect* effect) {
    if (!effect) return std::make_shared<const Program>(*osg::ref_ptr(new Effect));
    const std::lock_guard lock(effect->_programMutex);
    if (!effect->_program || effect->_program->revision != effect->getRevision())
        effect->_program = std::make_shared<const Program>(*effect);
    return effect->_program;
}

Program::Program(const Effect& source)
    : revision(source.getRevision()), effect(new Effect(source, osg::CopyOp::DEEP_COPY_OBJECTS)),
      diagnostics(source.validate()) {
    if (hasErrors(diagnostics)) return;
    step = effect->get("step").toNumber();
    prewarmSteps = std::llround(effect->get("prewarm").toNumber() / step);
    seed = static_cast<std::uint32_t>(effect->get("seed").toNumber());
    parameters = effect->getAllParameters();
    actions = effect->getActions();
    for (const osg::ref_ptr<EmitterConfig>& config : effect->getEmitters())
        emitters.push_back(compile(*config, static_cast<std::uint32_t>(emitters.size())));
    for (EmitterProgram& emitter : emitters) emitter.columnRanges = findColumnRanges(*this, emitter);
}

EmitterProgram Program::compile(const EmitterConfig& config, std::uint32_t index) {
    EmitterProgram emitter;
    emitter.config = &config;
    emitter.isVisible = config.get("visible").toFlag();
    emitter.capacity = static_cast<std::uint32_t>(config.get("capacity").toNumber());
    emitter.world = config.get("space").text == "world";
    for (const osg::ref_ptr<Module>& module : config.getModules()) {
        const auto& type = *static_cast<const ModuleType*>(module->getInfo());
        if (!type.createSpawner || !module->get("enabled").toFlag() || !config.get("enabled").toFlag()) continue;
        emitter.spawners.push_back(type.createSpawner(*module, parameters));
        emitter.spawnerStartsOn.push_back(true);
        emitter.refills = emitter.refills || emitter.spawners.back()->refills();
    }

    EmitterContext context{
        config, parameters, computedInputs, colliders, index, step, emitter.world, emitter.refills, {}, {}, {}, {}, {}};
    planLayout(context, actions);
    emitter.init = recordInit(context);
    emitter.firstUpdate = recordUpdate(context, Stride::SinceBirth);
    emitter.leap = recordUpdate(context, Stride::Leap);
    emitter.update = recordUpdate(context, Stride::Step);
    emitter.anyUpdate = recordAnyUpdate(context);
    emitter.render = recordRender(context);
    emitter.depth = recordDepth(context);
    for (const std::string& action : actions) emitter.actions.push_back(recordAction(context, action));
    for (const Kernel::Output& output : emitter.update.full.outputs)
        if (output.slot == context.layout.columnCount + outcome::Stops)
            emitter.mayStop = emitter.update.full.code[output.instruction].op != Op::Constant;
    emitter.layout = context.layout;
    emitter.look = context.look;
    return emitter;
}

} // namespace osgParticleLesson
