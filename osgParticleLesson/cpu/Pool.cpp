#include "cpu/Pool.h"

#include <algorithm>
#include <cstring>

namespace osgParticleLesson {
namespace {

constexpr std::size_t blocksPerPage = 16;

template <typename Item> void reserveAtLeast(std::vector<Item>& items, std::size_t size) {
    if (items.capacity() < size) items.reserve(2 * size);
}

template <typename Item> void shrinkTowards(std::vector<Item>& items, std::size_t size) {
    if (items.capacity() <= 3 * size) return;
    std::vector<Item> smaller;
    smaller.reserve(size + size / 2);
    smaller.assign(items.begin(), items.end());
    items.swap(smaller);
}

} // namespace

std::size_t Pool::blockCount() const { return (_pages.size() - _freedPages.size()) * blocksPerPage; }

void Pool::addPage() {
    // Releasing a block must never allocate.
    reserveAtLeast(_free, blockCount() + blocksPerPage);
    reserveAtLeast(_freedPages, _pages.size() + 1);
    if (_epochs) reserveAtLeast(_retired, blockCount() + blocksPerPage);
    const std::size_t floats = std::size_t{blockLanes} * _columns;
    AlignedFloats storage(blocksPerPage * floats);
    if (_freedPages.empty()) {
        _pages.emplace_back();
        _freedPages.push_back(static_cast<std::uint32_t>(_pages.size() - 1));
    }
    const std::uint32_t page = _freedPages.back();
    _freedPages.pop_back();
    _pages[page].storage = std::move(storage);
    for (std::size_t index = blocksPerPage; index-- > 0;)
        _free.push_back({_pages[page].storage.data() + index * floats, page});
}

void Pool::take(Span<Block> blocks) {
    const std::lock_guard lock(_mutex);
    while (_free.size() < blocks.size()) addPage();
    for (Block& block : blocks) {
        block.columns = _free.back().columns;
        block.page = _free.back().page;
        _free.pop_back();
    }
    _fewestFree = std::min(_fewestFree, _free.size());
}

void Pool::release(Span<const Block> blocks, bool areShown) noexcept {
    if (blocks.empty()) return;
    const std::lock_guard lock(_mutex);
    if (areShown && _epochs)
        for (const Block& block : blocks) _retired.push_back({block, _epochs->lastCulled()});
    else
        _free.insert(_free.end(), std::make_reverse_iterator(blocks.end()), std::make_reverse_iterator(blocks.begin()));
}

void Pool::copyOnWrite(Span<Block> blocks) {
    std::array<Block, 32> old;
    for (std::size_t first = 0; first < blocks.size(); first += old.size()) {
        const Span<Block> some = blocks.slice(first, std::min(first + old.size(), blocks.size()));
        std::copy(some.begin(), some.end(), old.begin());
        take(some);
        for (std::size_t index = 0; index < some.size(); ++index)
            std::memcpy(some[index].columns, old[index].columns, sizeof(float) * blockLanes * _columns);
        release({old.data(), some.size()}, true);
    }
}

void Pool::collect() {
    const std::lock_guard lock(_mutex);
    const auto readable = std::partition_point(_retired.begin(), _retired.end(),
                                               [&](const Retired& each) { return _epochs->hasExpired(each.epoch); });
    for (auto each = readable; each != _retired.begin();) _free.push_back((--each)->block);
    _retired.erase(_retired.begin(), readable);

    constexpr unsigned int collectionsBetweenTrims = 512;
    if (++_collections < collectionsBetweenTrims) return;
    // A margin stays, so that a count which wavers settles at no allocations.
    const std::size_t inUse = blockCount() - _fewestFree;
    const std::size_t margin = 2 * blocksPerPage + inUse / 4;
    freePagesLocked(_free.size() - (std::max(_fewestFree, margin) - margin));
    shrinkTowards(_free, blockCount());
    shrinkTowards(_retired, blockCount());
}

void Pool::freePages() noexcept {
    const std::lock_guard lock(_mutex);
    freePagesLocked(0);
}

void Pool::freePagesLocked(std::size_t kept) noexcept {
    if (_free.size() >= kept + blocksPerPage) {
        for (Page& page : _pages) page.freeBlocks = 0;
        for (const Block& block : _free) ++_pages[block.page].freeBlocks;
        std::size_t left = _free.size();
        for (std::uint32_t page = 0; page < _pages.size() && left >= kept + blocksPerPage; ++page) {
            if (_pages[page].freeBlocks < blocksPerPage) continue;
            _pages[page].storage = AlignedFloats();
            _freedPages.push_back(page);
            left -= blocksPerPage;
        }
        const auto isFreed = [&](const Block& block) { return _pages[block.page].storage.size() == 0; };
        _free.erase(std::remove_if(_free.begin(), _free.end(), isFreed), _free.end());
    }
    _fewestFree = _free.size();
    _collections = 0;
}

} // namespace osgParticleLesson
