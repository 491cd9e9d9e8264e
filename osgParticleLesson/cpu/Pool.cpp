#include "cpu/Pool.h"

#include "base/Parallel.h"

namespace osgParticleLesson {
namespace {

constexpr std::size_t pagesPerTask = Pool::fewestToSpread / largestPage / 2;

lanes::Extent measure(const CompiledEmitter& emitter, const float* page, std::uint32_t stride, std::uint32_t count,
                      const Inputs& inputs) {
    const osg::Vec3f anchor = inputs.anchor();
    return lanes::measure(page, stride, count, emitter.world ? anchor.ptr() : nullptr);
}

} // namespace

Pool::Pool(const CompiledEffect& compiled, std::size_t emitter)
    : _emitter(&compiled.emitters[emitter]), _code(&compiled.derived<EffectCode>().emitters[emitter]),
      _store(std::make_shared<PageStore>(std::size_t{_code->shape.stride} * _emitter->layout.columnCount)),
      _events(compiled.wiring, emitter, _emitter->world,
              compiled.variant.spawns ? std::optional(_emitter->layout.attributes[attribute::FirstOwn].column)
                                      : std::nullopt),
      _hasSpawns(compiled.variant.spawns), _capacity(_emitter->capacity), _ceiling(_capacity), _most(_capacity) {}

void Pool::holdCopies(std::size_t copies) {
    constexpr std::size_t most = std::size_t{1} << 30U;
    if (!hasRunOut()) _ceiling = _capacity = static_cast<std::uint32_t>(std::min(copies * _emitter->capacity, most));
}

void Pool::killAll() {
    for (const Entry& entry : _entries) {
        for (std::uint32_t index = 0; _emitter->refills && index < entry.count; ++index) noteRebirth(entry, index);
        _store->release(entry.page);
    }
    _entries.clear();
    _count = 0;
}

void Pool::noteRebirth(const Entry& entry, std::uint32_t index) {
    const std::uint32_t high = bitsOf(column(entry, attribute::IdHigh)[index]);
    if (const std::size_t birthSource = high >> birthSourceShift;
        birthSource >= _emitter->birthSources.size() || !_emitter->birthSources[birthSource]->refills())
        return;
    const std::uint32_t nextHigh = (high & ~generationMask) | std::max((high + 1) & generationMask, 1U);
    _rebirths.push_back(std::uint64_t{nextHigh} << 32U | bitsOf(column(entry, attribute::IdLow)[index]));
}

std::size_t Pool::firstEntryWithRoom() const {
    return _entries.size() - (!_entries.empty() && _entries.back().count < _code->pageSize ? 1 : 0);
}

void Pool::clear() {
    for (const Entry& entry : _entries) _store->release(entry.page);
    _entries.clear();
    _rebirths.clear();
    _stopped = _hasReachedLimit = false;
    _count = 0;
    _most = _ceiling = _capacity;
    _bound.init();
}

/// Gives the other pages back to the system, and lowers the ceiling to the particles that are left.
void Pool::keepFirstPages(std::size_t pages) {
    for (; _entries.size() > pages; _entries.pop_back()) _store->release(_entries.back().page);
    _store->freeUnused();
    _count = 0;
    for (const Entry& entry : _entries) _count += entry.count;
    _most = _ceiling = std::min(_count, _capacity - 1);
}

void Pool::abandon() {
    const std::uint32_t third = _count / 3;
    keepFirstPages(0);
    _most = _ceiling = third;
    _rebirths = {};
    _events.clear();
    _bound.init();
}

std::uint32_t Pool::roomFor(std::uint64_t births) {
    const std::uint32_t room = _most - std::min(_most, _count);
    _hasOverflowed = _hasOverflowed || births > room;
    _hasReachedLimit = _hasReachedLimit || (births > room && _most < _ceiling);
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(births, room));
}

/// Runs `code` on the unsettled particles of each page. A page that a frame still shows is replaced by a new one.
template <typename Work>
void Pool::runPass(std::size_t firstEntry, const Code& code, const Inputs& inputs, const Work& afterwards) {
    for (std::size_t index = firstEntry; index < _entries.size(); ++index) {
        Entry& entry = _entries[index];
        entry.source = entry.page;
        if (entry.page->users == 1) continue;
        entry.page = _store->take();
        _store->release(entry.source);
    }
    parallel::forRanges(_entries.size() - firstEntry, pagesPerTask, [&](std::size_t begin, std::size_t end) {
        const auto memoryOf = [&](std::size_t index) {
            const Entry& entry = _entries[firstEntry + index];
            const bool usesAll = entry.source != entry.page || _emitter->world;
            return lanes::Upcoming{entry.source->columns.data(), column(entry, 0),
                                   usesAll ? entry.page->columns.size()
                                           : std::size_t{_code->shape.stride} * code.usedColumns};
        };
        if (const Entry& first = _entries[firstEntry + begin]; first.settled == 0 && _entries.size() > 1)
            memoryOf(begin).fetch(0, memoryOf(begin).floats);
        Interpreter interpreter(code, inputs);
        for (std::size_t index = begin; index < end; ++index) {
            Entry& entry = _entries[firstEntry + index];
            const float* const source = entry.source->columns.data();
            if (index + 2 < end) prefetchLines(_entries[firstEntry + index + 2].source);
            const lanes::Upcoming upcoming = index + 1 < end ? memoryOf(index + 1) : lanes::Upcoming();
            interpreter.run(source + entry.settled, column(entry, 0) + entry.settled, entry.count - entry.settled,
                            upcoming);
            if (entry.source != entry.page)
                for (const int untouched : code.untouchedColumns)
                    std::copy_n(source + std::size_t{_code->shape.stride} * untouched, entry.count,
                                column(entry, untouched));
            afterwards(entry, interpreter);
        }
    });
}

void Pool::remove(Entry& entry, const float* deaths) const {
    std::array<std::uint16_t, largestPage + 1> dying; // NOLINT(cppcoreguidelines-pro-type-member-init): filled next
    const std::uint32_t span = entry.count - entry.settled;
    const std::uint32_t deathCount = lanes::findSet(deaths, span, dying.data());
    if (deathCount == 0) return;
    dying[deathCount] = static_cast<std::uint16_t>(span);
    std::array<std::array<float, 2>, largestPage> ids; // NOLINT(cppcoreguidelines-pro-type-member-init): filled next
    float* const lows = column(entry, attribute::IdLow) + entry.settled;
    float* const highs = column(entry, attribute::IdHigh) + entry.settled;
    // Deaths come mostly in runs, so whole stretches of survivors are moved at once.
    for (std::uint32_t death = 0; death < deathCount; ++death) {
        ids[death] = {lows[dying[death]], highs[dying[death]]};
        if (const std::uint32_t next = dying[death] + 1U; next < dying[death + 1])
            lanes::shiftDown(column(entry, 0) + entry.settled + next, _code->shape, dying[death + 1] - next, death + 1);
    }
    for (std::uint32_t death = 0; _emitter->refills && death < deathCount; ++death) {
        lows[span - deathCount + death] = ids[death][0];
        highs[span - deathCount + death] = ids[death][1];
    }
    entry.count -= deathCount;
    entry.dead += deathCount;
}

/// Removes the particles that have died or diverged, and measures the rest. `known` is null, or an extent that includes
/// the dead.
void Pool::settle(Entry& entry, float* deaths, const lanes::Extent* known, const Inputs& inputs) const {
    const auto measureRest = [&] {
        if (entry.count > entry.settled)
            entry.extent = measure(*_emitter, column(entry, 0) + entry.settled, _code->shape.stride,
                                   entry.count - entry.settled, inputs);
    };
    if (deaths) remove(entry, deaths);
    if (known && known->finite) entry.extent = *known;
    else measureRest();
    if (entry.extent.finite || !deaths || entry.count == entry.settled) return;
    for (std::uint32_t index = entry.settled; index < entry.count; ++index)
        deaths[index - entry.settled] =
            floatOf(measure(*_emitter, column(entry, 0) + index, _code->shape.stride, 1, inputs).finite ? 0U : ~0U);
    remove(entry, deaths);
    measureRest();
}

/// Takes in what a pass found: deaths, and the extents of those that live.
void Pool::collect(std::size_t firstEntry, const Inputs& inputs) {
    const osg::Vec3d anchor = _emitter->world ? inputs.anchor() : osg::Vec3d();
    for (std::size_t index = firstEntry; index < _entries.size(); ++index) {
        Entry& entry = _entries[index];
        for (std::uint32_t dead = entry.count; _emitter->refills && dead < entry.count + entry.dead; ++dead)
            noteRebirth(entry, dead);
        _count -= entry.dead;
        entry.dead = 0;
        if (const lanes::Extent& extent = entry.extent; entry.count > entry.settled && extent.finite) {
            for (int axis = 0; axis < 3; ++axis) {
                _bound._min[axis] = std::min(_bound._min[axis], anchor[axis] + extent.low[axis]);
                _bound._max[axis] = std::max(_bound._max[axis], anchor[axis] + extent.high[axis]);
            }
            _fastest = std::max(_fastest, extent.speed);
        }
        entry.settled = entry.count;
    }
}

/// Gives `count` particles the same values, for those of the attributes that are stored.
void Pool::give(const Entry& entry, std::uint32_t first, std::uint32_t count, int firstAttribute, const float* values,
                int width) const {
    for (int part = 0; part < width; ++part)
        if (const Layout::Attribute& target = _emitter->layout.attributes[firstAttribute + part]; !target.constant)
            std::fill_n(column(entry, target.column) + first, count, values[part]);
}

/// Writes the ids and ages of the births after the last particle, and returns how many there was room for.
std::uint32_t Pool::append(const Births& births, std::uint32_t room) {
    const auto total = static_cast<std::uint32_t>(std::min<std::uint64_t>(births.count, room));
    for (std::uint32_t done = 0; done < total;) {
        if (_entries.empty() || _entries.back().count == _code->pageSize) _entries.emplace_back().page = _store->take();
        Entry& entry = _entries.back();
        float* const ages = column(entry, attribute::Age);
        float* const lows = column(entry, attribute::IdLow);
        float* const highs = column(entry, attribute::IdHigh);
        const std::uint32_t end = std::min(_code->pageSize, entry.count + (total - done));
        for (std::uint32_t index = entry.count; index < end; ++index, ++done) {
            const std::uint64_t id = births.firstId + std::uint64_t{done} * births.idStep;
            ages[index] = births.ageOf(done);
            lows[index] = floatOf(static_cast<std::uint32_t>(id));
            highs[index] = floatOf(static_cast<std::uint32_t>(id >> 32U));
        }
        if (_hasSpawns) {
            static const SpawnFrame own;
            const SpawnFrame& spawn = births.spawn ? *births.spawn : own;
            give(entry, entry.count, end - entry.count, attribute::Velocity, spawn.velocity.ptr(), 3);
            give(entry, entry.count, end - entry.count, attribute::FirstOwn, spawn.words.data(), spawned::Count);
        }
        entry.count = end;
    }
    return total;
}

void Pool::mergeSparsePages() {
    std::size_t kept = 0;
    for (const Entry& entry : _entries) {
        if (entry.count > 0 && (kept == 0 || _entries[kept - 1].count + entry.count > _code->pageSize)) {
            _entries[kept++] = entry;
            continue;
        }
        if (entry.count > 0) {
            Entry& earlier = _entries[kept - 1];
            for (int index = 0; index < _emitter->layout.columnCount; ++index)
                std::copy_n(column(entry, index), entry.count, column(earlier, index) + earlier.count);
            earlier.settled = earlier.count += entry.count;
        }
        _store->release(entry.page);
    }
    _entries.resize(kept);
}

void Pool::act(std::size_t action, const Inputs& inputs) {
    if (_emitter->actions[action].outputs.empty()) return;
    for (Entry& entry : _entries) entry.settled = 0;
    runPass(0, _code->actions[action], inputs, [](Entry&, Interpreter&) {});
}

void Pool::update(std::size_t firstEntry, const UpdateCode& code, const Inputs& inputs) {
    runPass(firstEntry, code.quick, inputs, [&](Entry& entry, Interpreter& interpreter) {
        if (code.collides)
            _contacts.resolve(*_emitter, code.full, inputs, interpreter, column(entry, 0) + entry.settled,
                              _code->shape.stride, entry.count - entry.settled);
        if (_events.isWanted() && &code != &_code->leap)
            _events.gather(interpreter, column(entry, 0) + entry.settled, _code->shape.stride,
                           entry.count - entry.settled);
        settle(entry, interpreter.extra(outcome::Dies), code.collides ? nullptr : interpreter.extent(), inputs);
    });
    collect(firstEntry, inputs);
}

std::uint64_t Pool::step(const std::vector<Births>& births, const Inputs& inputs, bool leaps) {
    _store->trim();
    _bound.init();
    _fastest = 0.0F;
    _contacts.hits.clear();
    _contacts.stop.reset();
    _events.clear();
    for (Entry& entry : _entries) entry.settled = 0;
    _recentDeaths = _count;
    update(0, _code->update, inputs);
    _recentDeaths -= _count;
    mergeSparsePages();

    const std::size_t firstWithRoom = firstEntryWithRoom();
    const std::uint32_t countBefore = _count;
    const auto admit = [&](const Births& each) {
        const Births due = _contacts.stop ? each.upTo(*_contacts.stop) : each;
        if (!_stopped) _count += append(due, roomFor(due.count));
    };
    try {
        for (std::size_t index = 0; _refilling && index < _rebirths.size(); ++index)
            admit({_rebirths[index], 1, -1.0F, 0.0F});
        for (const Births& each : births) admit(each);
    } catch (const std::bad_alloc&) {
        // Only a third is kept, because frames and uploads need twice as much again, and the host needs memory too.
        keepFirstPages(_entries.size() / 3);
    }
    if (_refilling) _rebirths.clear();
    const std::uint32_t born = _count - std::min(_count, countBefore);
    if (born > 0) {
        update(firstWithRoom, leaps ? _code->leap : _code->birth, inputs);
        if (_count < countBefore + born) mergeSparsePages();
    }
    _stopped = _stopped || _contacts.stop;
    return born;
}

std::uint64_t Pool::addChildren(const std::vector<ChildBirth>& children, const Inputs& inputs) {
    const std::size_t first = firstEntryWithRoom();
    const std::uint32_t born = roomFor(children.size());
    if (born == 0) return 0;
    for (std::uint32_t index = 0; index < born; ++index) {
        const ChildBirth& each = children[index];
        append({each.id, 1, each.age, 0.0F, 1, each.spawn}, 1);
        const Entry& last = _entries.back();
        give(last, last.count - 1, 1, attribute::Position, each.position.ptr(), 3);
        give(last, last.count - 1, 1, attribute::Velocity, each.velocity.ptr(), 3);
        give(last, last.count - 1, 1, attribute::Anchor, each.anchor.ptr(), 3);
        give(last, last.count - 1, 1, attribute::Color, each.color.ptr(), 4);
    }
    _count += born;
    update(first, _code->childBirth, inputs);
    mergeSparsePages();
    return born;
}

void Pool::share(std::vector<PageView>& views, const std::vector<Births>& coming, const Inputs& inputs) {
    for (const Entry& entry : _entries) {
        views.push_back({entry.page, entry.count});
        ++entry.page->users;
    }
    if (coming.empty() || _stopped) return;

    // A full pool makes room as its particles die, about as much as it did in the last step.
    const std::size_t first = _entries.size();
    _entries.emplace_back().page = _store->take();
    std::uint32_t room = _most - std::min(_most, _count) + _recentDeaths;
    for (const Births& each : coming) room -= append(each, room);
    if (_entries.back().count > 0)
        runPass(first, _code->init, inputs,
                [&](Entry& entry, Interpreter&) { settle(entry, nullptr, nullptr, inputs); });
    collect(first, inputs);
    for (std::size_t index = first; index < _entries.size(); ++index) {
        views.push_back({_entries[index].page, _entries[index].count});
        ++_entries[index].page->users;
    }
    for (; _entries.size() > first; _entries.pop_back()) _store->release(_entries.back().page);
}

} // namespace osgParticleLesson
