#include "cpu/Lockstep.h"

#include "cpu/Triggers.h"

namespace osgParticleLesson {
namespace {

/// Lists that each worker reuses, so that a step allocates nothing.
struct Workspace {
    static Workspace& ofThisThread() {
        thread_local Workspace workspace;
        return workspace;
    }

    std::vector<KernelPass::Target> targets;
    std::vector<Births> births;
};

bool isLeap(const Step& step) { return step.number > step.previous + 1; }

KernelPass::Target targetFrom(const Population::End& start, Population& population, const Inputs& inputs) {
    return {&population, &inputs, population.blocks().slice(start.block, population.blocks().size()), start.lane};
}

} // namespace

Lockstep::Lockstep(Span<const Stepped> instances, const EffectCode& code, std::size_t emitter)
    : _instances(instances), _emitter(emitter), _compiled(instances[0].backend->_compiled),
      _code(code.emitters[emitter]), _targets(Workspace::ofThisThread().targets),
      _births(Workspace::ofThisThread().births) {}

bool Lockstep::hasEmitter(const Stepped& instance, std::size_t emitter) {
    return !instance.backend->_deciding || instance.backend->_deciding->keptEmitters[emitter];
}

/// Shares out the room, and runs the step's actions.
void Lockstep::prepare() {
    for (const auto& [backend, timeline, step] : _instances) {
        Population& population = backend->_populations[_emitter];
        if (const std::size_t limit = timeline->settings().memoryLimit;
            backend->_isLimited || limit < backend->_mostBytes)
            backend->shareOutMemory(limit, _emitter);
        if (population.extras()) population.extras()->results.clear();
        for (const std::size_t action : step.actions) {
            if (_compiled.emitters[_emitter].actions[action].outputs.empty()) continue;
            KernelPass::Target all{&population, &timeline->inputs(), population.blocks()};
            KernelPass{_compiled, _emitter, _code.actions[action]}.run({&all, 1});
        }
    }
}

void Lockstep::move() {
    _targets.clear();
    const CompiledEmitter& emitter = _compiled.emitters[_emitter];
    for (const auto& [backend, timeline, step] : _instances) {
        if (lagOf(emitter, timeline->inputs()) != emitter.stepMultiple - 1) continue;
        Population& population = backend->_populations[_emitter];
        population.forgetExtent();
        population.recentDeaths = 0;
        if (population.count() > 0) _targets.push_back({&population, &timeline->inputs(), population.blocks()});
    }
    KernelPass{_compiled, _emitter, _code.update.quick, &_code.update, !_compiled.wiring.reported[_emitter].empty()}
        .run(_targets);
    for (const KernelPass::Target& target : _targets) {
        target.removeDead();
        target.population->recentDeaths = target.deaths;
    }
}

/// Runs the code on the particles that `_targets` has just been given.
void Lockstep::runBirths(const UpdateCode& code) {
    const bool reports = &code != &_code.leap && !_compiled.wiring.reported[_emitter].empty();
    KernelPass{_compiled, _emitter, code.quick, &code, reports}.run(_targets);
    for (const KernelPass::Target& target : _targets) target.removeDead();
}

/// Adds the scheduled births and the refills of the instances whose steps are leaps, or of the others.
void Lockstep::addBirths(bool leaps) {
    _targets.clear();
    for (const Stepped& instance : _instances) {
        if (isLeap(instance.step) != leaps || !hasEmitter(instance, _emitter)) continue;
        Population& population = instance.backend->_populations[_emitter];
        Population::Extras* const extras = population.extras();
        _births.clear();
        if (extras && !extras->rebirths.empty() && instance.timeline->refillsIn(_emitter, instance.step.number)) {
            for (const std::uint64_t id : extras->rebirths) _births.push_back({id, 1, -1.0F, 0.0F});
            extras->rebirths.clear();
        }
        const std::size_t rebirths = _births.size();
        instance.timeline->takeBirths(_emitter, instance.step, _births);
        instance.backend->thin({_births.data() + rebirths, _births.size() - rebirths});
        if (_births.empty() || population.isStopped) continue;

        const Population::End start = population.prepareBirths();
        const std::uint32_t before = population.count();
        try {
            for (const Births& each : _births)
                if (extras && extras->results.stop) population.add(each.upTo(*extras->results.stop));
                else population.add(each);
        } catch (const std::bad_alloc&) {
            population.giveUpMemory(true);
        }
        if (population.count() <= before) continue;
        population.born += population.count() - before;
        instance.backend->_totals.births += population.count() - before;
        _targets.push_back(targetFrom(start, population, instance.timeline->inputs()));
    }
    runBirths(leaps ? _code.leap : _code.birth);
}

void Lockstep::addChildren() {
    _targets.clear();
    for (const Stepped& instance : _instances) {
        Population& population = instance.backend->_populations[_emitter];
        std::vector<ChildBirth>& children = population.extras()->pendingChildren;
        if (_compiled.emitters[_emitter].marking) {
            if (MarkSink* const marks = instance.timeline->marks(); marks && !children.empty())
                marks->add(*instance.timeline, _emitter, Span<const ChildBirth>(children));
        } else if (!children.empty() && hasEmitter(instance, _emitter)) {
            const Population::End start = population.prepareBirths();
            const std::uint32_t born = population.add(children);
            population.born += born;
            instance.backend->_totals.births += born;
            if (born > 0) _targets.push_back(targetFrom(start, population, instance.timeline->inputs()));
        }
        children.clear();
    }
    runBirths(_code.childBirth);
}

/// Tells each instance what the emitter's step has found.
void Lockstep::finish() {
    const Look& look = _compiled.emitters[_emitter].look;
    for (const auto& [backend, timeline, step] : _instances) {
        Population& population = backend->_populations[_emitter];
        if (population.takeOverflow()) timeline->noteOverflow(_emitter);
        Population::Extras* const extras = population.extras();
        if (!extras) continue;
        population.isStopped = population.isStopped || extras->results.stop;
        backend->noteHits(*timeline, step.number, static_cast<unsigned int>(_emitter));
        if (look.primitive == Look::Primitive::Trail)
            extras->trailBox.add(population.bound(), timeline->timeOf(step.number), look.trailSeconds);
        if (!extras->results.events.empty())
            Triggers(*timeline, step.number, backend->_populations, backend->_conditionsMet).afterEmitter(_emitter);
    }
}

void Lockstep::takeSteps(Span<Stepped> instances) {
    const auto windOf = [](const Stepped& each) { return each.timeline->inputs().windKind(); };
    for (Stepped* first = instances.begin(); first != instances.end();) {
        const WindKind wind = windOf(*first);
        Stepped* const end =
            std::partition(first, instances.end(), [&](const Stepped& each) { return windOf(each) == wind; });
        takeStepsInOneWind({first, static_cast<std::size_t>(end - first)});
        first = end;
    }
}

void Lockstep::takeStepsInOneWind(Span<const Stepped> instances) try {
    const CompiledEffect& compiled = instances[0].backend->_compiled;
    const WindKind wind = instances[0].timeline->inputs().windKind();
    const EffectCode& code =
        wind == WindKind::Uniform ? instances[0].backend->_code : derivedFor<EffectCode>(compiled, wind);
    bool anyLeaps = false;
    for (const auto& [backend, timeline, step] : instances) {
        if (!backend->_pools) backend->usePrivatePools();
        for (std::size_t index = 0; backend->_ownsPools && index < compiled.emitters.size(); ++index)
            backend->_pools->pools[index].collect();
        anyLeaps = anyLeaps || isLeap(step);
        if (!compiled.variant.spawns) continue;
        backend->_isLimited = true;
        for (Population& population : backend->_populations) population.holdCopies(timeline->copies());
    }
    for (const std::size_t emitter : compiled.wiring.order) {
        Lockstep all(instances, code, emitter);
        all.prepare();
        all.move();
        all.addBirths(false);
        if (anyLeaps) all.addBirths(true);
        if (compiled.emitters[emitter].isFed) all.addChildren();
        all.finish();
    }
    for (const auto& [backend, timeline, step] : instances) {
        if (compiled.wiring.isStateful && !timeline->settings().spawnsOnly)
            Triggers(*timeline, step.number, backend->_populations, backend->_conditionsMet)
                .afterStep(backend->_deciding ? &backend->_deciding->decisions : nullptr);
    }
} catch (const std::bad_alloc&) {
    for (const Stepped& instance : instances) instance.backend->abandon();
}

void Lockstep::fill(Span<const Filled> instances) try {
    const CompiledEffect& compiled = instances[0].backend->_compiled;
    auto& [targets, coming] = Workspace::ofThisThread();
    for (const auto& [backend, timeline, frame] : instances) {
        if (!backend->_pools) backend->usePrivatePools();
        if (backend->_supply) backend->_supply->attach(*timeline, backend->_pools, *frame);
        else if (frame->storage != backend->_pools) frame->storage = backend->_pools;
        frame->sampleWeight = static_cast<float>(backend->_spacing);
        frame->emitters.resize(compiled.emitters.size());
        frame->blocks.clear();
        std::size_t blocks = 0;
        for (const Population& population : backend->_populations) blocks += population.blocks().size() + 2;
        if (frame->blocks.capacity() < blocks) frame->blocks.reserve(blocks + blocks / 4);
    }
    for (std::size_t emitter = 0; emitter < compiled.emitters.size(); ++emitter) {
        targets.clear();
        for (const auto& [backend, timeline, frame] : instances) {
            if (const SuppliedSet* const set = backend->suppliedTo(emitter)) {
                frame->blocks.insert(frame->blocks.end(), set->blocks.begin(), set->blocks.end());
                frame->emitters[emitter] = {static_cast<std::uint32_t>(frame->blocks.size()), set->count};
                continue;
            }
            Population& population = backend->_populations[emitter];
            coming.clear();
            timeline->previewBirths(emitter, coming);
            backend->thin(coming);
            const Span<Block> preview = population.preview(coming);
            if (!preview.empty()) targets.push_back({&population, &frame->inputs, preview});

            slabs::Vector<Block>& blocks = frame->blocks;
            blocks.insert(blocks.end(), population.blocks().begin(), population.blocks().end());
            if (compiled.emitters[emitter].hasPieces && compiled.emitters[emitter].world && timeline->isStandIn()) {
                const osg::Vec3f shift = frame->inputs.vector(input::Shift);
                for (auto block = blocks.end() - static_cast<std::ptrdiff_t>(population.blocks().size());
                     block != blocks.end(); ++block)
                    block->sphere.center() += shift;
            }
            std::uint32_t count = population.count();
            for (const Block& block : preview) count += blocks.emplace_back(block).count;
            frame->emitters[emitter] = {static_cast<std::uint32_t>(blocks.size()), count};
        }
        KernelPass{compiled, emitter, instances[0].backend->_code.emitters[emitter].init}.run(targets);
    }
} catch (const std::bad_alloc&) {
    for (const Filled& instance : instances) {
        instance.frame->isBlank = true;
        instance.backend->abandon();
    }
}

} // namespace osgParticleLesson
