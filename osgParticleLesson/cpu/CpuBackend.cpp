#include "cpu/CpuBackend.h"

#include "cpu/Lockstep.h"

namespace osgParticleLesson {

CpuBackend::CpuBackend(const CompiledEffect& compiled, std::uint32_t largestCapacity)
    : _compiled(compiled), _code(compiled.derived<EffectCode>()), _largestCapacity(largestCapacity),
      _supply(compiled.hasSupplied ? std::make_shared<Supply>(compiled) : nullptr),
      _conditionsMet(compiled.wiring.triggers.size()) {
    _populations.reserve(compiled.emitters.size());
    for (std::size_t index = 0; index < compiled.emitters.size(); ++index) {
        Population& population = _populations.emplace_back(compiled, index);
        population.limitCapacity(largestCapacity);
        _mostBytes += population.bytesPerParticle() * compiled.emitters[index].capacity;
    }
}

CpuBackend::~CpuBackend() {
    for (Population& population : _populations) population.clear();
}

void CpuBackend::usePools(std::shared_ptr<EffectPools> pools) {
    if (pools == _pools) return;
    for (std::size_t index = 0; index < _populations.size(); ++index) try {
            _populations[index].moveTo(pools->pools[index]);
        } catch (const std::bad_alloc&) {
            _populations[index].giveUpMemory(false);
            _populations[index].moveTo(pools->pools[index]);
        }
    _pools = std::move(pools);
    _ownsPools = false;
}

void CpuBackend::usePrivatePools() {
    usePools(std::make_shared<EffectPools>(_compiled));
    _ownsPools = true;
}

void CpuBackend::sharePoolsOf(CpuBackend& other) {
    if (!other._pools) other.usePrivatePools();
    usePools(other._pools);
    _ownsPools = other._ownsPools;
}

std::unique_ptr<Backend> CpuBackend::makeEmpty() {
    auto empty = std::make_unique<CpuBackend>(_compiled, _largestCapacity);
    empty->sharePoolsOf(*this);
    empty->_supply = _supply;
    return empty;
}

std::unique_ptr<Backend> CpuBackend::copy() const {
    auto copy = std::make_unique<CpuBackend>(_compiled, _largestCapacity);
    copy->_pools = _pools;
    copy->_supply = _supply;
    copy->_ownsPools = _ownsPools;
    copy->_isLimited = _isLimited;
    copy->_totals = _totals;
    copy->_conditionsMet = _conditionsMet;
    for (std::size_t index = 0; index < _populations.size(); ++index)
        copy->_populations[index].copy(_populations[index]);
    return copy;
}

std::size_t CpuBackend::bytesOfCopy() const {
    std::size_t bytes = 0;
    for (std::size_t index = 0; index < _populations.size(); ++index)
        bytes += _populations[index].blocks().size() *
                 (sizeof(Block) + sizeof(float) * blockLanes * _compiled.emitters[index].layout.columnCount);
    return bytes;
}

void CpuBackend::absorb(Backend& other, const Timeline& timeline) {
    auto& from = static_cast<CpuBackend&>(other);
    _totals.births += from._totals.births;
    _totals.hits += from._totals.hits;
    for (std::size_t index = 0; index < _populations.size(); ++index)
        _populations[index].absorb(from._populations[index], timeline.timeOf(timeline.step()));
}

void CpuBackend::restart() {
    _totals = {};
    std::fill(_conditionsMet.begin(), _conditionsMet.end(), false);
    for (Population& population : _populations) population.clear();
}

/// Limits the emitter to the memory that the others leave, which favours emitters that are stepped earlier.
void CpuBackend::shareOutMemory(std::size_t limit, std::size_t emitter) {
    _isLimited = true;
    for (std::size_t index = 0; index < _populations.size(); ++index)
        if (const Population& other = _populations[index]; index != emitter)
            limit -= std::min(limit, other.bytesPerParticle() * other.count());
    _populations[emitter].allow(limit / _populations[emitter].bytesPerParticle());
}

/// Keeps the births that keepEvery() asks for.
void CpuBackend::thin(Span<Births> births) const {
    for (std::size_t index = 0; index < births.size() && _spacing > 1; ++index) {
        Births& each = births[index];
        const auto skipped = static_cast<std::uint32_t>((_spacing - each.firstId % _spacing) % _spacing);
        each = {each.firstId + skipped,
                (each.count + _spacing - 1 - skipped) / _spacing,
                each.firstAge + static_cast<float>(skipped) * each.ageChange,
                each.ageChange * static_cast<float>(_spacing),
                _spacing,
                each.spawn};
    }
}

void CpuBackend::abandon() {
    for (Population& population : _populations) population.giveUpMemory(false);
}

void CpuBackend::takeStep(Timeline& timeline, const Step& step) {
    Lockstep::Stepped alone{this, &timeline, step};
    Lockstep::takeSteps({&alone, 1});
}

void CpuBackend::fill(const Timeline& timeline, Frame& frame) {
    const Lockstep::Filled alone{this, &timeline, &frame};
    Lockstep::fill({&alone, 1});
}

void CpuBackend::noteHits(const Timeline& timeline, std::int64_t step, unsigned int emitter) {
    const std::vector<Hit>& hits = _populations[emitter].extras()->results.hits;
    _totals.hits += hits.size();
    if (hits.empty() || !timeline.keepsHits()) return;
    const auto first = _hits.insert(_hits.end(), hits.begin(), hits.end());
    std::sort(first, _hits.end(), [](const Hit& left, const Hit& right) { return left.id < right.id; });
    std::for_each(first, _hits.end(), [&](Hit& hit) {
        hit.emitter = emitter;
        hit.time = timeline.timeOf(step - 1) + hit.time * timeline.compiled()->step;
    });
}

std::size_t CpuBackend::count() const {
    std::size_t count = 0;
    for (std::size_t index = 0; index < _populations.size(); ++index) count += countOf(index);
    return count;
}

double CpuBackend::lastBirth(std::size_t emitter, double scheduled) const {
    const Population& population = _populations[emitter];
    if (population.isStopped) return -never;
    return population.extras() && !population.extras()->pendingChildren.empty() ? never : scheduled;
}

osg::BoundingBoxd CpuBackend::bound(const Timeline& timeline, std::size_t emitter) const {
    const Population& population = _populations[emitter];
    const Reach& reach = timeline.reach(emitter);
    osg::BoundingBoxd box = suppliedTo(emitter) ? suppliedTo(emitter)->box : population.bound();
    if (!box.valid()) return {};
    const osg::Vec3d travel = osg::Vec3d(1.0, 1.0, 1.0) * (reach.travel * fastestOf(emitter));
    box.set(box._min - travel, box._max + travel);
    if (population.extras()) box.expandBy(population.extras()->trailBox.all());
    if (_compiled.emitters[emitter].world) box = transformed(box, timeline.worldToNode());
    return reach.around(box);
}

void CpuBackend::diagnose(const Timeline& timeline, Diagnostics& diagnostics) const {
    for (std::size_t index = 0; index < _populations.size(); ++index) {
        const Population& population = _populations[index];
        const std::string who = describeEmitter(*timeline.compiled(), index);
        if (population.hasRunOut())
            diagnostics.push_back(
                {Diagnostic::Severity::Warning, who + " has dropped particles, because memory ran out", {}, 0});
        if (population.hasReachedLimit())
            diagnostics.push_back({Diagnostic::Severity::Warning,
                                   who + " has dropped births at the effect's memory limit of " +
                                       std::to_string(timeline.settings().memoryLimit) +
                                       " bytes; each of its particles counts for " +
                                       std::to_string(population.bytesPerParticle()),
                                   {},
                                   0});
    }
}

void CpuBackend::forEachParticle(std::size_t emitter, const ParticleVisitor& visit) const {
    for (const Block& block :
         suppliedTo(emitter) ? Span<const Block>(suppliedTo(emitter)->blocks) : _populations[emitter].blocks())
        for (std::uint32_t lane = 0; lane < block.count; ++lane) visit(block.columns + lane, blockLanes);
}

} // namespace osgParticleLesson
