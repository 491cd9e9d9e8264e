#include "cpu/KernelPass.h"

#include "cpu/Launcher.h"

namespace osgParticleLesson {
namespace {

using lanes::Segment;

/// One particle of a launch.
struct Located {
    float stored(int column) const { return block->column(column)[index]; }
    std::uint64_t id() const { return joinId(stored(attribute::IdHigh), stored(attribute::IdLow)); }

    Block* block;
    std::uint32_t index; ///< Its lane in the block.
    std::uint32_t lane;  ///< Its lane in the launch.
};

/// Calls `visit(Located)` for each of the segment's particles for which the condition holds.
template <typename Visit> void forEachSet(const float* conditions, const Segment& segment, const Visit& visit) {
    std::array<std::uint16_t, launchLanes> set; // NOLINT(cppcoreguidelines-pro-type-member-init): filled next
    const std::uint32_t found = segment.count == 1
                                    ? (set[0] = 0, bitsOf(conditions[segment.lane]) != 0 ? 1 : 0)
                                    : lanes::findSet(conditions + segment.lane, segment.count, set.data());
    auto* block = const_cast<Block*>(segment.blocks);
    std::uint32_t before = 0;
    for (const std::uint16_t each : Span(set.data(), found)) {
        for (; each + segment.skipped - before >= block->count; ++block) before += block->count;
        visit(Located{block, each + segment.skipped - before, segment.lane + each});
    }
}

/// Gives the segment's blocks the sphere of its extent. If a particle has diverged, that holds everything.
void boundBlocks(const Segment& segment, const lanes::Extent& extent, const osg::Vec3f& anchor) {
    const osg::Vec3f low(extent.low[0], extent.low[1], extent.low[2]);
    const osg::Vec3f half = (osg::Vec3f(extent.high[0], extent.high[1], extent.high[2]) - low) * 0.5F;
    const osg::Vec3f center = anchor + (low + half);
    constexpr float rounding = 1e-7F;
    const osg::BoundingSpheref sphere = extent.finite
                                            ? osg::BoundingSpheref(center, half.length() + rounding * center.length())
                                            : osg::BoundingSpheref({}, lanes::farthest);
    const Span blocks(const_cast<Block*>(segment.blocks), segment.blockCount);
    if (segment.skipped > 0) blocks[0].include(sphere);
    for (Block& block : blocks.slice(segment.skipped > 0 ? 1 : 0, blocks.size())) block.sphere = sphere;
}

/// One thread's share of a pass.
class PassWorker {
public:
    using Target = KernelPass::Target;

    /// `mutex` guards the targets, and is null if no other thread has any of them.
    PassWorker(const KernelPass& pass, Span<Target> targets, std::mutex* mutex)
        : _pass(pass), _emitter(pass.compiled.emitters[pass.emitter]), _targets(targets), _mutex(mutex) {}

    void afterLaunch(const Interpreter& interpreter, Span<const Segment> segments) {
        if (!_pass.code.writes.empty())
            lanes::scatter(segments, _pass.code.writes, _pass.code.packing, interpreter.column(0));
        if (_pass.update && _pass.update->collides) resolveContacts(interpreter, segments);
        for (const Segment& segment : segments) {
            if (segment.owner != _owner) commit();
            _owner = segment.owner;
            const osg::Vec3f anchor = _emitter.world ? segment.inputs->anchor() : osg::Vec3d();
            const float* const from = _emitter.world ? anchor.ptr() : nullptr;
            const std::uint32_t deathsBefore = _deaths;
            const std::optional<Code::LinearMotion>& motion = _pass.code.linearMotion;
            const lanes::Extent extent = motion ? lanes::runLinearMotion(segment, *motion, interpreter.banks(), from,
                                                                         interpreter.upcoming, _deaths)
                                                : lanes::measure(segment, from);
            if (_pass.reportsEvents) gatherEvents(interpreter, segment);
            if (_pass.update && !(motion && motion->ages))
                forEachSet(interpreter.extra(outcome::Dies), segment, [&](const Located& each) { kill(each); });
            if (extent.finite) _extent.add(extent);
            else dropDiverged(segment, from);
            if (_emitter.hasPieces) boundBlocks(segment, extent, anchor);

            if (_deaths == deathsBefore) continue;
            _deathsEnd = segment.blocks + segment.blockCount;

            // The blocks are in the cache now. The ids of dead refills are read later, in order.
            if (_emitter.refills) continue;
            for (Block& block : Span(const_cast<Block*>(segment.blocks), segment.blockCount))
                if (block.dead != 0) lanes::compact(block, _emitter.layout.columnCount);
        }
    }

    /// Hands what has been found of the current target over to it.
    void commit() {
        const std::unique_lock lock = lockTargets();
        Target& target = _targets[_owner];
        if (_deaths > 0)
            target.blocksWithDeaths =
                std::max<std::size_t>(target.blocksWithDeaths, _deathsEnd - target.blocks.begin());
        target.deaths += std::exchange(_deaths, 0);
        target.population->include(std::exchange(_extent, {}), _emitter.world ? target.inputs->anchor() : osg::Vec3d());
    }

private:
    std::unique_lock<std::mutex> lockTargets() const {
        return _mutex ? std::unique_lock(*_mutex) : std::unique_lock<std::mutex>();
    }

    StepResults& resultsOf(const Segment& segment) const {
        return _targets[segment.owner].population->extras()->results;
    }

    void kill(const Located& particle) {
        const auto bit = static_cast<std::uint16_t>(1U << particle.index);
        _deaths += (particle.block->dead & bit) == 0 ? 1 : 0;
        particle.block->dead |= bit;
    }

    /// Measures the particles one by one, and kills those that are NaN or out of range.
    void dropDiverged(const Segment& segment, const float* anchor) {
        std::uint32_t index = segment.skipped;
        for (Block& block : Span(const_cast<Block*>(segment.blocks), segment.blockCount)) {
            for (; index < block.count; ++index) {
                const Block upTo{block.columns, 0, static_cast<std::uint16_t>(index + 1)};
                const lanes::Extent own = lanes::measure({&upTo, 1, index, 0, 1, nullptr, 0, 0}, anchor);
                if (own.finite) _extent.add(own);
                else if (_pass.update) kill({&block, index, 0});
            }
            index = 0;
        }
    }

    void gatherEvents(const Interpreter& interpreter, const Segment& segment) const {
        const Wiring& wiring = _pass.compiled.wiring;
        int first = outcome::Count;
        for (const std::size_t trigger : wiring.reported[_pass.emitter]) {
            const bool emits = wiring.triggers[trigger].reaction == Reaction::Emit;
            forEachSet(interpreter.extra(first + event::Fires), segment, [&](const Located& particle) {
                const std::unique_lock lock = lockTargets();
                StepResults& results = resultsOf(segment);
                Event& noted = results.events.emplace_back();
                noted.particle = particle.id();
                noted.trigger = trigger;
                for (int axis = 0; axis < 3 && _emitter.world; ++axis)
                    noted.anchor[axis] = particle.stored(attribute::Anchor + axis);
                if (emits && _pass.compiled.variant.spawns) {
                    SpawnFrame& spawn = results.spawns.emplace_front();
                    for (int word = 0; word < spawned::Count; ++word)
                        spawn.words.at(word) =
                            particle.stored(_emitter.layout.attributes[attribute::FirstOwn].column + word);
                    noted.spawn = &spawn;
                }
                for (int slot = event::Births; emits && slot < wiring.eventSlots(); ++slot)
                    noted.slots[slot] = interpreter.extra(first + slot)[particle.lane];
            });
            first += wiring.eventSlots();
        }
    }

    /// Few particles touch anything, so the quick kernel only finds them, and leaves them as they were. They are run
    /// through the full kernel here, and their deaths and events replace those of `probed`.
    void resolveContacts(const Interpreter& probed, Span<const Segment> segments) const {
        // NOLINTBEGIN(cppcoreguidelines-pro-type-member-init): they are filled next
        std::array<Located, launchLanes> touching;
        std::array<Segment, launchLanes> owners;
        // NOLINTEND(cppcoreguidelines-pro-type-member-init)
        std::uint32_t count = 0;
        std::size_t ownerCount = 0;
        for (const Segment& segment : segments) {
            const std::uint32_t first = count;
            forEachSet(probed.extra(outcome::Touches), segment, [&](const Located& each) { touching[count++] = each; });
            if (count > first)
                owners[ownerCount++] = {nullptr, 0, 0, first, count - first, segment.inputs, segment.owner, 0};
        }
        if (count == 0) return;

        const Code& full = _pass.update->full;
        Interpreter interpreter(full, Interpreter::Nesting::Inner);
        for (const int column : full.reads)
            for (std::uint32_t lane = 0; lane < count; ++lane)
                interpreter.column(column)[lane] = touching[lane].stored(column);
        interpreter.run({owners.data(), ownerCount});
        for (const int column : full.writes)
            for (std::uint32_t lane = 0; lane < count; ++lane)
                touching[lane].block->column(column)[touching[lane].index] = interpreter.column(column)[lane];

        const std::unique_lock lock = lockTargets();
        for (const Segment& owner : Span(owners.data(), ownerCount))
            for (std::uint32_t lane = owner.lane; lane < owner.lane + owner.count; ++lane)
                noteContact(interpreter, lane, touching[lane], owner, probed);
    }

    void noteContact(const Interpreter& full, std::uint32_t lane, const Located& particle, const Segment& owner,
                     const Interpreter& probed) const {
        const auto result = [&](int slot) { return full.extra(slot)[lane]; };
        const auto vector = [&](int slot) { return osg::Vec3f(result(slot), result(slot + 1), result(slot + 2)); };
        probed.extra(outcome::Dies)[particle.lane] = result(outcome::Dies);
        for (int slot = outcome::Count; slot < static_cast<int>(full.code().sizes[Code::Extra] / arrayStride); ++slot)
            probed.extra(slot)[particle.lane] = result(slot);
        StepResults& results = resultsOf(owner);
        if (bitsOf(result(outcome::Stops)) != 0)
            results.stop = std::min(results.stop.value_or(1.0F), result(outcome::Moment));
        if (bitsOf(result(outcome::Strikes)) == 0) return;
        const osg::Vec3d anchor = _emitter.world ? owner.inputs->anchor() : osg::Vec3d();
        results.hits.push_back({0, particle.id(), result(outcome::Moment),
                                anchor + osg::Vec3d(vector(outcome::Position)), vector(outcome::Normal),
                                static_cast<unsigned int>(result(outcome::Module))});
    }

    const KernelPass& _pass;
    const CompiledEmitter& _emitter;
    Span<Target> _targets;
    std::mutex* _mutex;
    std::size_t _owner = 0; ///< The target that the extent and the deaths so far belong to.
    lanes::Extent _extent;
    std::uint32_t _deaths = 0;
    const Block* _deathsEnd = nullptr; ///< No block from this one on has any of those deaths.
};

} // namespace

void KernelPass::run(Span<Target> targets) const {
    // `blocksOf` gives a thread's share of a target's blocks.
    const auto work = [&](std::mutex* mutex, const auto& blocksOf) {
        PassWorker worker(*this, targets, mutex);
        Launcher launcher(code, [&](const Interpreter& interpreter, Span<const Segment> segments) {
            worker.afterLaunch(interpreter, segments);
        });
        for (std::size_t index = 0; index < targets.size(); ++index) {
            const Target& target = targets[index];
            const Span<Block> blocks = blocksOf(target);
            // Blocks are copied a few launches at a time, so that the kernel finds them in the cache.
            constexpr std::size_t blocksAtOnce = 64;
            for (std::size_t first = 0; first < blocks.size(); first += blocksAtOnce) {
                const Span<Block> some = blocks.slice(first, std::min(first + blocksAtOnce, blocks.size()));
                if (code.packing == Packing::Blocks) target.population->prepareToWrite(some);
                launcher.add({some.begin(), some.size()}, *target.inputs, index, 0,
                             some.begin() == target.blocks.begin() ? target.skipped : 0);
            }
        }
        launcher.finish();
        worker.commit();
    };
    if (targets.size() == 1 && targets[0].blocks.size() >= fewestToSpread / blockLanes) {
        std::mutex mutex;
        parallel::forRanges(targets[0].blocks.size(), fewestToSpread / blockLanes / 2,
                            [&](std::size_t begin, std::size_t end) {
                                work(&mutex, [&](const Target& target) { return target.blocks.slice(begin, end); });
                            });
    } else if (!targets.empty()) {
        work(nullptr, [](const Target& target) { return target.blocks; });
    }
    for (std::size_t index = 0; index < targets.size() && code.packing == Packing::Blocks; ++index)
        targets[index].population->endWriting();
}

} // namespace osgParticleLesson
