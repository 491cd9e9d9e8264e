#include "cpu/Population.h"

namespace osgParticleLesson {

Population::Population(const CompiledEffect& compiled, std::size_t emitter)
    : _most(compiled.emitters[emitter].capacity), _ceiling(_most), _capacity(_most),
      _hasSpawns(compiled.variant.spawns), _emitter(&compiled.emitters[emitter]) {
    if (_emitter->refills || !_emitter->update.full.code.empty() || !compiled.wiring.triggers.empty() ||
        _emitter->look.primitive == Look::Primitive::Trail)
        _extras = std::make_unique<Extras>();
}

void Population::moveTo(Pool& pool) {
    dropPreview();
    slabs::Vector<Block> copies = _blocks;
    pool.take(copies);
    for (std::size_t index = 0; index < copies.size(); ++index)
        std::copy(_blocks[index].columns, _blocks[index].column(pool.columns()), copies[index].columns);
    if (!_blocks.empty()) _pool->release(_blocks, _isShown);
    std::copy(copies.begin(), copies.end(), _blocks.begin());
    _pool = &pool;
    _isShown = false;
}

void Population::copy(const Population& other) {
    _pool = other._pool;
    slabs::Vector<Block> blocks = other._blocks;
    if (!blocks.empty()) _pool->take(blocks);
    for (std::size_t index = 0; index < blocks.size(); ++index)
        std::copy(other._blocks[index].columns, other._blocks[index].column(_pool->columns()), blocks[index].columns);
    _blocks = std::move(blocks);
    std::tie(_count, _most, _ceiling, _capacity, _fastest, _hasReachedLimit, _bound) =
        std::tie(other._count, other._most, other._ceiling, other._capacity, other._fastest, other._hasReachedLimit,
                 other._bound);
    std::tie(isStopped, recentDeaths, born) = std::tie(other.isStopped, other.recentDeaths, other.born);
    if (!_extras) return;
    _extras->pendingChildren = other._extras->pendingChildren;
    _extras->rebirths = other._extras->rebirths;
    _extras->trailBox = other._extras->trailBox;
}

void Population::absorb(Population& other, double time) {
    _blocks.insert(_blocks.end(), other._blocks.begin(), other._blocks.end());
    other._blocks.clear();
    _count += std::exchange(other._count, 0);
    born += other.born;
    _bound.expandBy(other._bound);
    _fastest = std::max(_fastest, other._fastest);
    if (!_extras) return;
    const std::vector<ChildBirth>& children = other._extras->pendingChildren;
    _extras->pendingChildren.insert(_extras->pendingChildren.end(), children.begin(), children.end());
    if (const osg::BoundingBoxd trails = other._extras->trailBox.all(); trails.valid())
        _extras->trailBox.add(trails, time, _emitter->look.trailSeconds);
}

void Population::dropPreview() {
    if (!_preview.empty()) _pool->release(_preview, _isPreviewShown);
    _preview.clear();
    _isPreviewShown = false;
}

void Population::keepFirstBlocks(std::size_t count) {
    if (count < _blocks.size()) _pool->release(std::as_const(*this).blocks().slice(count, _blocks.size()), _isShown);
    _blocks.resize(count);
    _count = 0;
    for (const Block& block : _blocks) _count += block.count;
}

void Population::clear() {
    keepFirstBlocks(0);
    dropPreview();
    if (_extras) *_extras = {};
    isStopped = _hasReachedLimit = false;
    born = 0;
    _most = _ceiling = _capacity;
    forgetExtent();
}

void Population::killAll() {
    for (std::size_t index = 0; _emitter->refills && index < _blocks.size(); ++index)
        noteRebirths(_blocks[index], (1U << _blocks[index].count) - 1U);
    keepFirstBlocks(0);
}

void Population::giveUpMemory(bool keepsSome) {
    const std::uint32_t third = _count / 3;
    keepFirstBlocks(keepsSome ? _blocks.size() / 3 : 0);
    dropPreview();
    if (_pool) _pool->freePages();
    _most = _ceiling = std::min(keepsSome ? _count : third, _capacity - 1);
    if (_extras && !keepsSome) *_extras = {};
}

void Population::holdCopies(std::size_t copies) {
    constexpr std::size_t most = std::size_t{1} << 30U;
    if (!hasRunOut()) _ceiling = _capacity = static_cast<std::uint32_t>(std::min(copies * _emitter->capacity, most));
}

std::uint32_t Population::roomFor(std::uint64_t births) {
    const std::uint32_t room = _most - std::min(_most, _count);
    _hasOverflowed = _hasOverflowed || births > room;
    _hasReachedLimit = _hasReachedLimit || (births > room && _most < _ceiling);
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(births, room));
}

Population::End Population::prepareBirths() {
    // Room for a small emitter's blocks is made at once, so that a count which wavers allocates nothing.
    constexpr std::size_t mostReserved = 16;
    if (_blocks.capacity() == 0) _blocks.reserve(std::min<std::size_t>(_capacity / (blockLanes / 2) + 2, mostReserved));
    if (_blocks.empty()) _isShown = false;
    if (_blocks.empty() || _blocks.back().count == blockLanes) return {_blocks.size(), 0};
    prepareToWrite({&_blocks.back(), 1});
    return {_blocks.size() - 1, _blocks.back().count};
}

/// Gives the block's particles from lane `first` on the same values, for those of the attributes that are stored.
void Population::give(const Block& block, std::uint32_t first, int firstAttribute, const float* values,
                      int width) const {
    for (int part = 0; part < width; ++part)
        if (const Layout::Attribute& target = _emitter->layout.attributes[firstAttribute + part]; !target.constant)
            std::fill(block.column(target.column) + first, block.column(target.column) + block.count, values[part]);
}

/// Writes the ids and ages of the first `count` births after the last particle. It adds to `_count` as it goes if the
/// blocks are the living ones, so that the count is right if memory runs out.
void Population::append(slabs::Vector<Block>& blocks, const Births& births, std::uint32_t count) {
    for (std::uint32_t done = 0; done < count;) {
        if (blocks.empty() || blocks.back().count == blockLanes) {
            if (blocks.size() == blocks.capacity()) blocks.reserve(blocks.size() + blocks.size() / 2 + 1);
            Block fresh;
            _pool->take({&fresh, 1});
            blocks.push_back(fresh);
        }
        Block& block = blocks.back();
        const std::uint32_t first = block.count;
        const std::uint32_t end = std::min(blockLanes, first + (count - done));
        for (std::uint32_t lane = first; lane < end; ++lane, ++done) {
            const std::uint64_t id = births.firstId + std::uint64_t{done} * births.idStep;
            block.column(attribute::Age)[lane] = births.ageOf(done);
            block.column(attribute::IdLow)[lane] = floatOf(static_cast<std::uint32_t>(id));
            block.column(attribute::IdHigh)[lane] = floatOf(static_cast<std::uint32_t>(id >> 32U));
        }
        block.count = static_cast<std::uint16_t>(end);
        if (&blocks == &_blocks) _count += end - first;
        if (!_hasSpawns) continue;
        static const SpawnFrame own;
        const SpawnFrame& spawn = births.spawn ? *births.spawn : own;
        give(block, first, attribute::Velocity, spawn.velocity.ptr(), 3);
        give(block, first, attribute::FirstOwn, spawn.words.data(), spawned::Count);
    }
}

std::uint32_t Population::add(const Births& births) {
    const std::uint32_t count = roomFor(births.count);
    append(_blocks, births, count);
    return count;
}

std::uint32_t Population::add(const std::vector<ChildBirth>& children) {
    const std::uint32_t count = roomFor(children.size());
    for (const ChildBirth& each : Span(children.data(), count)) {
        append(_blocks, {each.id, 1, each.age, 0.0F, 1, each.spawn}, 1);
        const Block& last = _blocks.back();
        give(last, last.count - 1, attribute::Position, each.position.ptr(), 3);
        give(last, last.count - 1, attribute::Velocity, each.velocity.ptr(), 3);
        give(last, last.count - 1, attribute::Anchor, each.anchor.ptr(), 3);
        give(last, last.count - 1, attribute::Color, each.color.ptr(), 4);
        if (const std::optional<int> normal = _emitter->layout.surfaceNormal)
            give(last, last.count - 1, *normal, each.normal.ptr(), 3);
        give(last, last.count - 1, _emitter->layout.firstInherited, each.inherited.data(),
             _emitter->layout.inheritedCount);
    }
    return count;
}

Span<Block> Population::preview(const std::vector<Births>& coming) {
    dropPreview();
    if (_preview.capacity() == 0 && !coming.empty()) _preview.reserve(1);

    // A full population makes room as its particles die, about as much as it did in the last step.
    std::uint64_t room = isStopped ? 0 : _most - std::min(_most, _count) + recentDeaths;
    for (const Births& each : coming) {
        const std::uint64_t count = std::min(each.count, room);
        append(_preview, each, static_cast<std::uint32_t>(count));
        room -= count;
    }
    return _preview;
}

void Population::include(const lanes::Extent& extent, const osg::Vec3d& anchor) {
    if (extent.low[0] > extent.high[0]) return;
    for (int axis = 0; axis < 3; ++axis) {
        _bound._min[axis] = std::min(_bound._min[axis], anchor[axis] + extent.low[axis]);
        _bound._max[axis] = std::max(_bound._max[axis], anchor[axis] + extent.high[axis]);
    }
    _fastest = std::max(_fastest, extent.speed);
}

/// `lanes` has a bit for each of the block's particles that has died.
void Population::noteRebirths(const Block& block, std::uint32_t lanes) {
    for (std::uint32_t lane = 0; lane < block.count; ++lane) {
        const std::uint32_t high = bitsOf(block.column(attribute::IdHigh)[lane]);
        if (const std::size_t birthSource = high >> birthSourceShift; (lanes >> lane & 1U) == 0 ||
                                                                      birthSource >= _emitter->birthSources.size() ||
                                                                      !_emitter->birthSources[birthSource]->refills())
            continue;
        const std::uint32_t nextHigh = (high & ~generationMask) | std::max((high + 1) & generationMask, 1U);
        _extras->rebirths.push_back(std::uint64_t{nextHigh} << 32U | bitsOf(block.column(attribute::IdLow)[lane]));
    }
}

void Population::removeDead(std::size_t firstBlock, std::size_t endBlock, std::uint32_t deaths) {
    const int columns = _emitter->layout.columnCount;
    for (std::size_t index = firstBlock; _emitter->refills && index < endBlock; ++index)
        if (_blocks[index].dead != 0) noteRebirths(_blocks[index], _blocks[index].dead);
    _count -= deaths;
    std::size_t kept = firstBlock;
    const std::size_t end = std::min(endBlock + 1, _blocks.size()); // The next block may now fit into the last of them.
    for (Block block : blocks().slice(firstBlock, end)) {
        if (block.dead != 0) lanes::compact(block, columns);
        if (block.count > 0 && (kept == firstBlock || _blocks[kept - 1].count + block.count > blockLanes)) {
            _blocks[kept++] = block;
            continue;
        }
        if (block.count > 0) {
            Block& earlier = _blocks[kept - 1];
            for (std::uint32_t lane = 0; lane < block.count; ++lane)
                for (int column = 0; column < columns; ++column)
                    earlier.column(column)[earlier.count + lane] = block.column(column)[lane];
            earlier.count += block.count;
            if (_emitter->hasPieces) earlier.include(block.sphere);
        }
        _pool->release({&block, 1}, false);
    }
    _blocks.erase(_blocks.begin() + static_cast<std::ptrdiff_t>(kept),
                  _blocks.begin() + static_cast<std::ptrdiff_t>(end));
}

} // namespace osgParticleLesson
