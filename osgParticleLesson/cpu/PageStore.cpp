#include "cpu/PageStore.h"

#include <algorithm>

namespace osgParticleLesson {

Page* PageStore::take() {
    if (_free.empty()) {
        // Releasing a page must never allocate.
        if (_free.capacity() <= _pages.size()) _free.reserve(2 * _pages.size() + 1);
        _pages.push_back(std::make_unique<Page>(Page{AlignedFloats(_floatsPerPage), 0, _pages.size()}));
        _free.push_back(_pages.back().get());
    }
    Page* const page = _free.back();
    _free.pop_back();
    _fewestFree = std::min(_fewestFree, _free.size());
    page->users = 1;
    return page;
}

void PageStore::trim() {
    constexpr unsigned int stepsBetweenTrims = 512;
    if (++_stepsSinceTrim < stepsBetweenTrims) return;
    // A margin stays, so that an effect whose count wavers settles at no allocations.
    const std::size_t margin = 4 + (_pages.size() - _fewestFree) / 4;
    freeUnused(_free.size() - (std::max(_fewestFree, margin) - margin));
}

void PageStore::freeUnused(std::size_t kept) {
    while (_free.size() > kept) {
        const std::size_t index = _free.back()->index;
        _free.pop_back();
        std::swap(_pages[index], _pages.back());
        _pages[index]->index = index;
        _pages.pop_back();
    }
    _fewestFree = _free.size();
    _stepsSinceTrim = 0;
}

} // namespace osgParticleLesson
