#pragma once

#include "cpu/Contacts.h"
#include "cpu/EventLog.h"
#include "cpu/PageStore.h"
#include "kernel/Schedule.h"
#include "sim/Decisions.h"
#include "sim/WorkingSet.h"

#include <osg/BoundingBox>

#include <utility>

namespace osgParticleLesson {

/// The living particles of one emitter, in pages, in the order of their births.
class Pool {
public:
    /// The fewest particles that are spread over threads. Waking a thread costs about as much as stepping half this
    /// many.
    static constexpr std::size_t fewestToSpread = 16384;

    Pool(const CompiledEffect& compiled, std::size_t emitter);

    void clear();

    /// Runs an action's kernel on every particle.
    void act(std::size_t action, const Inputs& inputs);

    /// Moves every particle through one step, and then adds the step's births as far as there is room.
    /// Returns how many were born.
    /// With `leaps`, the births may be from long before the step.
    std::uint64_t step(const std::vector<Births>& births, const Inputs& inputs, bool leaps);

    /// After a step, adds the births that events ask for as far as there is room, and returns how many.
    std::uint64_t addChildren(const std::vector<ChildBirth>& children, const Inputs& inputs);

    /// The events of the last step, and of the children that were added after it.
    const std::vector<Event>& events() { return _events.sorted(); }

    /// Removes every particle. Refills are born again.
    void killAll();

    /// Appends views of the living particles, and of `coming` births as they will be when born. The caller
    /// becomes a user of those pages.
    void share(std::vector<PageView>& views, const std::vector<Births>& coming, const Inputs& inputs);

    template <typename Visit> void forEachPage(Visit visit) const {
        for (const Entry& entry : _entries) visit(entry.page->columns.data(), entry.count);
    }

    /// The hits of the last step, in no order.
    const std::vector<Hit>& hits() const { return _contacts.hits; }

    /// While this is off, refills that die wait to be born again.
    void setRefilling(bool refilling) { _refilling = refilling; }
    bool isStopped() const { return _stopped; }

    void listMemory(WorkingSet& memory) const {
        memory.add(_entries);
        memory.addObject(*_store);
        if (!_entries.empty()) memory.addObject(*_entries[0].page);
    }

    /// Prefetches the first page. A step prefetches each later page while it works on the one before.
    void prefetchFirstPage() const {
        if (!_entries.empty()) prefetchColumns(_entries[0], _code->shape.stride, _code->shape.columns);
    }

    /// Makes room for that many copies of the effect, as spawns need.
    void holdCopies(std::size_t copies);
    std::uint32_t capacity() const { return _capacity; }

    /// Whether it has had no room for a birth since this was last asked.
    bool takeOverflow() { return std::exchange(_hasOverflowed, false); }

    void limitCapacity(std::uint32_t most) { _most = _ceiling = _capacity = std::min(_capacity, most); }

    /// What one particle counts for against the memory limit.
    std::size_t bytesPerParticle() const { return 3 * sizeof(float) * _code->shape.columns; }

    /// From now on, births are dropped once it has that many particles.
    void allow(std::size_t particles) {
        _most = static_cast<std::uint32_t>(std::min<std::size_t>(_ceiling, particles));
    }

    /// Call after any of its functions has thrown std::bad_alloc. It drops every particle, and takes fewer from then
    /// on.
    void abandon();

    /// Whether births have been dropped since clear() because of allow(), and because memory ran out.
    bool hasReachedLimit() const { return _hasReachedLimit; }
    bool hasRunOut() const { return _ceiling < _capacity; }

    std::uint32_t count() const { return _count; }
    bool isFull() const { return _count == _capacity; }
    std::size_t stride() const { return _code->shape.stride; }
    const std::shared_ptr<PageStore>& store() const { return _store; }

    /// Holds the positions in the emitter's space, with those of the births that share() last previewed.
    const osg::BoundingBoxd& bound() const { return _bound; }

    /// The largest component of any of their velocities.
    float fastest() const { return _fastest; }

private:
    struct Entry : PageView {
        Page* source = nullptr;    ///< The page that a pass reads, when it must leave that one as it is.
        std::uint32_t settled = 0; ///< Particles before this one have had the current step.
        std::uint32_t dead = 0;    ///< Those that died in the last pass. Refills leave their ids just after the living.
        lanes::Extent extent;
    };

    float* column(const Entry& entry, int index) const {
        return entry.page->columns.data() + std::size_t{_code->shape.stride} * index;
    }
    template <typename Work>
    void runPass(std::size_t firstEntry, const Code& code, const Inputs& inputs, const Work& afterwards);
    void update(std::size_t firstEntry, const UpdateCode& code, const Inputs& inputs);
    void settle(Entry& entry, float* deaths, const lanes::Extent* known, const Inputs& inputs) const;
    void remove(Entry& entry, const float* deaths) const;
    void collect(std::size_t firstEntry, const Inputs& inputs);
    void give(const Entry& entry, std::uint32_t first, std::uint32_t count, int firstAttribute, const float* values,
              int width) const;
    std::uint32_t append(const Births& births, std::uint32_t room);
    std::size_t firstEntryWithRoom() const;
    void noteRebirth(const Entry& entry, std::uint32_t index);
    void mergeSparsePages();
    std::uint32_t roomFor(std::uint64_t births);
    void keepFirstPages(std::size_t pages);

    const CompiledEmitter* _emitter;
    const EmitterCode* _code;
    std::shared_ptr<PageStore> _store;
    std::vector<Entry> _entries;
    std::vector<std::uint64_t> _rebirths;
    Contacts _contacts;
    EventLog _events;
    bool _stopped = false; ///< Whether a collision has ended its births.
    bool _refilling = true;
    bool _hasSpawns;
    bool _hasOverflowed = false;
    bool _hasReachedLimit = false;
    std::uint32_t _capacity;
    std::uint32_t _ceiling; ///< The capacity, or less once memory has run out.
    std::uint32_t _most;    ///< The ceiling, or less if the memory limit requires it.
    std::uint32_t _count = 0;
    std::uint32_t _recentDeaths = 0;
    osg::BoundingBoxd _bound;
    float _fastest = 0.0F;
};

} // namespace osgParticleLesson
