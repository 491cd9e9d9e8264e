#include "cpu/CpuBackend.h"

#include "cpu/CpuFrame.h"
#include "cpu/Triggers.h"

namespace osgParticleLesson {
namespace {

/// An empty list that belongs to the calling thread, so that a step allocates nothing.
std::vector<Births>& emptyBirths() {
    thread_local std::vector<Births> births;
    births.clear();
    return births;
}

void keepSome(std::vector<Births>& births, std::uint32_t spacing) {
    for (std::size_t index = 0; index < births.size() && spacing > 1; ++index) {
        Births& each = births[index];
        const auto skipped = static_cast<std::uint32_t>((spacing - each.firstId % spacing) % spacing);
        each = {each.firstId + skipped,
                (each.count + spacing - 1 - skipped) / spacing,
                each.firstAge + static_cast<float>(skipped) * each.ageChange,
                each.ageChange * static_cast<float>(spacing),
                spacing,
                each.spawn};
    }
}

} // namespace

CpuBackend::CpuBackend(const CompiledEffect& compiled, std::uint32_t largestCapacity)
    : _conditionsMet(compiled.wiring.triggers.size()) {
    _emitters.reserve(compiled.emitters.size());
    for (std::size_t index = 0; index < compiled.emitters.size(); ++index) {
        _emitters.push_back({Pool(compiled, index)});
        _emitters.back().pool.limitCapacity(largestCapacity);
        _mostBytes += _emitters.back().pool.bytesPerParticle() * compiled.emitters[index].capacity;
    }
}

void CpuBackend::restart() {
    _totals = {};
    std::fill(_conditionsMet.begin(), _conditionsMet.end(), false);
    for (CpuEmitter& emitter : _emitters) {
        emitter.pool.clear();
        emitter.born = 0;
        emitter.pendingChildren.clear();
        emitter.trailBox.reset();
    }
}

/// Limits the emitter to the memory that the others leave, which favours emitters that are stepped earlier.
void CpuBackend::shareOutMemory(std::size_t limit, std::size_t emitter) {
    _isLimited = true;
    for (std::size_t index = 0; index < _emitters.size(); ++index)
        if (const Pool& other = _emitters[index].pool; index != emitter)
            limit -= std::min(limit, other.bytesPerParticle() * other.count());
    _emitters[emitter].pool.allow(limit / _emitters[emitter].pool.bytesPerParticle());
}

void CpuBackend::abandon() {
    for (CpuEmitter& emitter : _emitters) {
        emitter.pool.abandon();
        std::vector<ChildBirth>().swap(emitter.pendingChildren);
    }
}

void CpuBackend::takeStep(Timeline& timeline, const Step& step) try {
    const Wiring& wiring = timeline.compiled()->wiring;
    Triggers triggers(timeline, step.number, _emitters, _conditionsMet);
    if (timeline.compiled()->variant.spawns) {
        _isLimited = true;
        for (CpuEmitter& emitter : _emitters) emitter.pool.holdCopies(timeline.copies());
    }
    for (const std::size_t index : wiring.order) {
        if (const std::size_t limit = timeline.settings().memoryLimit; _isLimited || limit < _mostBytes)
            shareOutMemory(limit, index);
        stepEmitter(timeline, step, index);
        if (!wiring.triggers.empty()) triggers.afterEmitter(index);
    }
    if (wiring.hasMemory && !timeline.settings().spawnsOnly) triggers.afterStep(_decisions);
} catch (const std::bad_alloc&) {
    abandon();
}

void CpuBackend::stepEmitter(Timeline& timeline, const Step& step, std::size_t index) {
    CpuEmitter& emitter = _emitters[index];
    if (_decisions && !_keptEmitters[index]) return emitter.pendingChildren.clear();
    const Inputs& inputs = timeline.inputs();
    for (const std::size_t action : step.actions) emitter.pool.act(action, inputs);
    std::vector<Births>& births = emptyBirths();
    timeline.takeBirths(index, step, births);
    keepSome(births, _spacing);
    emitter.pool.setRefilling(timeline.schedule(index).refillsIn(step.number));
    std::uint64_t born = emitter.pool.step(births, inputs, step.number > step.previous + 1);
    if (!emitter.pendingChildren.empty()) born += emitter.pool.addChildren(emitter.pendingChildren, inputs);
    emitter.pendingChildren.clear();
    emitter.born += born;
    _totals.births += born;
    if (emitter.pool.takeOverflow()) timeline.noteOverflow(index);
    noteHits(timeline, step.number, static_cast<unsigned int>(index));

    if (const Look& look = timeline.compiled()->emitters[index].look; look.primitive == Look::Primitive::Trail) {
        if (!emitter.trailBox) emitter.trailBox = std::make_unique<RecentBox>();
        emitter.trailBox->add(emitter.pool.bound(), timeline.timeOf(step.number), look.trailSeconds);
    }
}

void CpuBackend::noteHits(const Timeline& timeline, std::int64_t step, unsigned int emitter) {
    const std::vector<Hit>& hits = _emitters[emitter].pool.hits();
    _totals.hits += hits.size();
    if (hits.empty() || !timeline.keepsHits()) return;
    const auto first = _hits.insert(_hits.end(), hits.begin(), hits.end());
    std::sort(first, _hits.end(), [](const Hit& left, const Hit& right) { return left.id < right.id; });
    std::for_each(first, _hits.end(), [&](Hit& hit) {
        hit.emitter = emitter;
        hit.time = timeline.timeOf(step - 1) + hit.time * timeline.compiled()->step;
    });
}

void CpuBackend::fill(const Timeline& timeline, double lead, Frame& frame) try {
    std::vector<CpuFrame::Emitter>& shown = frame.particlesAs<CpuFrame>().emitters;
    shown.resize(_emitters.size());
    for (std::size_t index = 0; index < _emitters.size(); ++index) {
        Pool& pool = _emitters[index].pool;
        std::vector<Births>& coming = emptyBirths();
        timeline.previewBirths(index, lead, coming);
        keepSome(coming, _spacing);
        if (!shown[index].store) shown[index] = {pool.store(), pool.stride(), {}};
        pool.share(shown[index].pages, coming, frame.inputs);
        shown[index].count = 0;
        for (const PageView& page : shown[index].pages) shown[index].count += page.count;
    }
} catch (const std::bad_alloc&) {
    if (frame.particles) frame.particles->release();
    frame.isBlank = true;
    abandon();
}

std::size_t CpuBackend::count() const {
    std::size_t count = 0;
    for (const CpuEmitter& emitter : _emitters) count += emitter.pool.count();
    return count;
}

double CpuBackend::lastBirth(std::size_t emitter, double scheduled) const {
    if (_emitters[emitter].pool.isStopped()) return -never;
    return _emitters[emitter].pendingChildren.empty() ? scheduled : never;
}

osg::BoundingBoxd CpuBackend::bound(const Timeline& timeline, std::size_t emitter) const {
    const Pool& pool = _emitters[emitter].pool;
    const Reach& reach = timeline.reach(emitter);
    if (!pool.bound().valid()) return {};
    const osg::Vec3d travel = osg::Vec3d(1.0, 1.0, 1.0) * (reach.travel * pool.fastest());
    osg::BoundingBoxd box(pool.bound()._min - travel, pool.bound()._max + travel);
    if (_emitters[emitter].trailBox) box.expandBy(_emitters[emitter].trailBox->all());
    if (timeline.compiled()->emitters[emitter].world) box = transformed(box, timeline.worldToNode());
    return reach.around(box);
}

void CpuBackend::diagnose(const Timeline& timeline, Diagnostics& diagnostics) const {
    for (std::size_t index = 0; index < _emitters.size(); ++index) {
        const Pool& pool = _emitters[index].pool;
        const std::string who = describeEmitter(*timeline.compiled(), index);
        if (pool.hasRunOut())
            diagnostics.push_back(
                {Diagnostic::Severity::Warning, who + " has dropped particles, because memory ran out", {}, 0});
        if (pool.hasReachedLimit())
            diagnostics.push_back({Diagnostic::Severity::Warning,
                                   who + " has dropped births at the effect's memory limit of " +
                                       std::to_string(timeline.settings().memoryLimit) +
                                       " bytes; each of its particles counts for " +
                                       std::to_string(pool.bytesPerParticle()),
                                   {},
                                   0});
    }
}

void CpuBackend::listMemory(WorkingSet& memory) const {
    memory.addObject(*this);
    memory.add(_emitters);
    for (const CpuEmitter& emitter : _emitters) emitter.pool.listMemory(memory);
}

void CpuBackend::prefetchParticles() const {
    for (const CpuEmitter& emitter : _emitters) emitter.pool.prefetchFirstPage();
}

void CpuBackend::forEachParticle(std::size_t emitter, const ParticleVisitor& visit) const {
    const Pool& pool = _emitters[emitter].pool;
    pool.forEachPage([&](const float* page, std::uint32_t count) {
        for (std::uint32_t index = 0; index < count; ++index) visit(page + index, pool.stride());
    });
}

} // namespace osgParticleLesson
