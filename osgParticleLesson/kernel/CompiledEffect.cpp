#include "kernel/CompiledEffect.h"

#include "kernel/Analysis.h"

#include "base/Text.h"
#include "kernel/DelayedBirths.h"
#include "kernel/LongSteps.h"
#include "kernel/Rendering.h"
#include "model/EmitterStep.h"
#include "model/Links.h"
#include "model/Registry.h"

#include <cmath>
#include <utility>

namespace osgParticleLesson {

CompiledEffect::CompiledEffect(const Effect& source) {
    const Expansion expansion(source, Check::All);
    effect = expansion.effect ? expansion.effect.get() : new Effect(source, osg::CopyOp::DEEP_COPY_OBJECTS);
    diagnostics = diagnosticsOf(expansion.problems);
    compileAll();
}

CompiledEffect::CompiledEffect(const CompiledEffect& other, const Variant& wanted)
    : effect(other.effect), diagnostics(effect->validate()), variant(wanted) {
    // Of emitters that share a name, the first is meant.
    for (const std::string& name : variant.supplied)
        if (const std::optional<std::size_t> index = findEmitter(other, name);
            index && canBeSupplied(other.emitters[*index]))
            _suppliedEmitters.insert(*index);
    hasSupplied = !_suppliedEmitters.empty();
    compileAll();
    if (variant.spawns) warnOfSpawns();
}

std::shared_ptr<const CompiledEffect> CompiledEffect::variantOf(const std::shared_ptr<const CompiledEffect>& compiled,
                                                                const Variant& wanted) {
    struct Variants {
        explicit Variants(const CompiledEffect& /*compiled*/) {}
        mutable std::map<std::pair<bool, std::vector<std::string>>, std::shared_ptr<const CompiledEffect>> made;
    };
    if (compiled->variant == wanted) return compiled;
    const std::lock_guard lock(compiled->_mutex);
    const StandardFloatMode mode;
    std::shared_ptr<const CompiledEffect>& known = compiled->derived<Variants>().made[{wanted.spawns, wanted.supplied}];
    if (!known) known = std::make_shared<const CompiledEffect>(*compiled, wanted);
    return known;
}

void CompiledEffect::warnOfSpawns() {
    const auto warn = [&](std::size_t emitter, const std::string& why) {
        diagnostics.push_back({Diagnostic::Severity::Warning, describeEmitter(*this, emitter) + ": " + why, {}, 0});
    };
    const ParameterValues ones(parameters.size(), 1.0);
    const auto isEndless = [&](const std::unique_ptr<BirthSource>& each) {
        return each->playsInSpawns(ones) && each->lastBirth() == never;
    };
    for (std::size_t index = 0; index < emitters.size(); ++index) {
        const CompiledEmitter& emitter = emitters[index];
        if (emitter.refills) warn(index, "spawns leave its Refill out");
        if (emitter.mayStop) warn(index, "a hit stops its births in all spawns");
        if (emitter.look.primitive == Look::Primitive::Ribbon)
            warn(index, std::string("its ") + (emitter.look.isTube() ? "Tube" : "Ribbon") +
                            " joins the particles of different spawns");
        if (std::any_of(emitter.birthSources.begin(), emitter.birthSources.end(), isEndless))
            warn(index, "its births have no end, so each spawn goes on until stop()");
    }
    for (const Trigger& trigger : wiring.triggers)
        if (trigger.cause != ModuleType::Cause::Particle || trigger.reaction != Reaction::Emit)
            warn(trigger.emitter,
                 "its " + trigger.module->getType() + " acts on the node as a whole, and not on each spawn");
}

void CompiledEffect::compileAll() {
    if (hasErrors(diagnostics)) return;
    step = effect->get("step").toNumber();
    prewarmSteps = std::llround(effect->get("prewarm").toNumber() / step);
    seed = static_cast<std::uint32_t>(effect->get("seed").toNumber());
    seedsFromPlace = effect->get("seedFromPlace").toFlag();
    findsGlobe = effect->get("findsGlobe").toFlag();
    parameters = effect->getAllParameters();
    actions = effect->getActions();
    wiring = Wiring(*effect);
    for (Switch& each : wiring.switches) {
        each.input = static_cast<int>(inputCount());
        computedInputs.emplace_back();
    }
    const EffectScopes scopes(*effect);
    try {
        for (const osg::ref_ptr<EmitterConfig>& config : effect->getEmitters())
            emitters.push_back(compile(*config, static_cast<std::uint32_t>(emitters.size()), scopes));
    } catch (const KernelError& error) {
        diagnostics.push_back({Diagnostic::Severity::Error, error.what(), {}, 0});
        emitters.clear();
        precipitation.reset();
        colliders.clear();
        wiring = {};
        return;
    }
    for (CompiledEmitter& emitter : emitters) emitter.columnRanges = findColumnRanges(*this, emitter);
    for (std::size_t index = 0; index < emitters.size(); ++index)
        if (const std::string why = warnOfEndlessRange(*this, emitters[index]); !why.empty())
            diagnostics.push_back({Diagnostic::Severity::Warning, describeEmitter(*this, index) + ": " + why, {}, 0});

    std::set<int> read;
    for (const CompiledEmitter& emitter : emitters)
        for (const Kernel* kernel : {&emitter.init, &emitter.render})
            for (const int number : findReads(*kernel, Op::Input)) read.insert(number);
    for (std::size_t index = 0; index < computedInputs.size(); ++index)
        if (computedInputs[index] &&
            read.count(static_cast<int>(input::FirstParameter + parameters.size() + index)) > 0)
            computedInputsOfFrames.push_back(index);
}

CompiledEmitter CompiledEffect::compile(const EmitterConfig& config, std::uint32_t index, const EffectScopes& scopes) {
    CompiledEmitter emitter;
    emitter.config = &config;
    emitter.isVisible = config.get("visible").toFlag();
    emitter.isEssential = config.get("essential").toFlag();
    for (const std::size_t trigger : wiring.reported[index])
        emitter.feeds = emitter.feeds || wiring.triggers[trigger].reaction == Reaction::Emit;
    emitter.capacity = static_cast<std::uint32_t>(config.get("capacity").toNumber());
    EmitterContext context{*effect,    config,         wiring,
                           parameters, computedInputs, colliders,
                           index,      step,           config.get("space").text == "world",
                           variant};
    emitter.isSupplied = context.isSupplied = _suppliedEmitters.count(index) > 0;
    context.firstGeodesyInput = firstGeodesyInput;
    emitter.scope = context.scope = scopes.scopeOf(&config);
    emitter.start = config.get("start").toNumber();
    emitter.stepMultiple = context.stepMultiple = emitter.isSupplied ? 1 : EmitterStep(*effect, config).multiple;
    emitter.lingering = (emitter.stepMultiple - 1) * step;
    if (emitter.stepMultiple > 1) {
        emitter.lagInput = context.lagInput = static_cast<int>(inputCount());
        computedInputs.push_back(makeLagInput(emitter.stepMultiple, step, index));
    }
    for (std::size_t number = 0; number < config.getModules().size(); ++number) {
        const Module& module = *config.getModules()[number];
        const ModuleType& type = typeOf(module);
        const std::optional<std::size_t> own = wiring.switchOf(index, number);
        if (!own && !module.get("enabled").toFlag()) continue;
        if (type.configure) type.configure(module, context);
        if (type.cause == ModuleType::Cause::Particle && reactionOf(module) == Reaction::Apply)
            for (const Target& named : findNamed(*effect, index, module, "target"))
                context.applied.insert(*named.module);
        if (!type.createBirthSource || !wiring.isLive[index] || emitter.isSupplied) continue;
        if (own) wiring.switches[*own].birthSource = emitter.birthSources.size();
        emitter.birthSources.push_back(type.createBirthSource(module, parameters));
        if (emitter.start > 0.0)
            emitter.birthSources.back() =
                std::make_unique<DelayedBirths>(std::move(emitter.birthSources.back()), emitter.start);
        emitter.sourceStartsOn.push_back(!own || wiring.switches[*own].startsOn);
        birthsFollowTravel = birthsFollowTravel || module.getType() == "Distance";
        context.refills = context.refills || emitter.birthSources.back()->refills();
    }
    if (emitter.isSupplied) {
        context.world = true;
        context.variant.spawns = false;
    }
    if (context.precipitation && !precipitation) precipitation.emplace(*context.precipitation, parameters);
    emitter.world = context.world;
    emitter.refills = context.refills;
    emitter.thinning = context.thinning;

    planLayout(context, actions);
    emitter.init = recordInit(context, false);
    emitter.isFed = wiring.isFed[index];
    if (emitter.isFed) emitter.initFromEvent = recordInit(context, true);
    emitter.firstUpdate = recordUpdate(context, Stride::SinceBirth);
    emitter.leap = recordUpdate(context, Stride::Leap);
    emitter.update = recordUpdate(context, Stride::Step);
    emitter.anyUpdate = recordAnyUpdate(context);
    emitter.render = recordRender(context);
    emitter.renderForBounds = recordRender(context, true);
    emitter.inView = recordInView(context);
    constexpr std::uint32_t mostInOnePiece = 256;
    emitter.hasPieces = (emitter.capacity > mostInOnePiece || emitter.isSupplied) && !context.look.isEverywhere &&
                        context.look.primitive != Look::Primitive::Trail;
    for (const std::string& action : actions) emitter.actions.push_back(recordAction(context, action));
    for (const Kernel::Output& output : emitter.update.full.outputs)
        if (output.slot == context.layout.columnCount + outcome::Stops)
            emitter.mayStop = emitter.update.full.code[output.instruction].op != Op::Constant;
    emitter.layout = context.layout;
    emitter.look = context.look;
    if (context.isMark) {
        // Back ends plan for one particle, which never comes.
        emitter.marking = {std::exchange(emitter.capacity, 1), recordMark(context), recordMarkExtent(context)};
        emitter.isVisible = false;
        emitter.look.lightPower = 0.0;
        hasMarks = true;
        marksNeedParticles = marksNeedParticles || emitter.isFed || wiring.isStateful;
    }
    firstGeodesyInput = context.firstGeodesyInput;
    emitter.isVolume =
        emitter.isVisible && config.get("shading").text == "volume" && config.get("lighting").toNumber() > 0.0;
    takesPartInLight = takesPartInLight || emitter.isVolume || emitter.look.lightPower > 0.0;
    return emitter;
}

bool wantsSorting(const CompiledEmitter& emitter) {
    const std::string& blend = emitter.config->get("blend").text;
    return emitter.config->get("sorted").toFlag() && blend != "additive" && blend != "opaque" && blend != "haze" &&
           emitter.look.primitive != Look::Primitive::Ribbon && emitter.isVisible;
}

std::optional<std::size_t> findEmitter(const CompiledEffect& compiled, const std::string& name) {
    for (std::size_t index = 0; index < compiled.emitters.size(); ++index)
        if (compiled.emitters[index].config->getName() == name) return index;
    return std::nullopt;
}

std::string describeEmitter(const CompiledEffect& compiled, std::size_t index) {
    const std::string& name = compiled.emitters[index].config->getName();
    return "emitter " + (name.empty() ? std::to_string(index + 1) : cite(name));
}

} // namespace osgParticleLesson
