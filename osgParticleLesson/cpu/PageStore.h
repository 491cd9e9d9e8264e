#pragma once

#include "base/Prefetch.h"

#include <cstdint>
#include <memory>
#include <vector>

namespace osgParticleLesson {

/// Zeroed floats that start on a cache line.
class AlignedFloats {
public:
    explicit AlignedFloats(std::size_t size = 0) : _lines((size + floatsPerLine - 1) / floatsPerLine) {}

    float* data() { return reinterpret_cast<float*>(_lines.data()); }
    const float* data() const { return reinterpret_cast<const float*>(_lines.data()); }
    std::size_t size() const { return _lines.size() * floatsPerLine; }

private:
    static constexpr std::size_t floatsPerLine = cacheLine / sizeof(float);
    struct alignas(cacheLine) Line {
        unsigned char bytes[cacheLine]; // NOLINT(modernize-avoid-c-arrays): raw storage
    };

    std::vector<Line> _lines;
};

/// The columns of up to largestPage particles. It is not written to while it has more than one user.
struct Page {
    AlignedFloats columns;
    std::uint32_t users = 0;
    std::size_t index = 0; ///< Its index in its store.
};

/// The first `count` particles of a page.
struct PageView {
    Page* page = nullptr;
    std::uint32_t count = 0;
};

/// Brings the view's particles into the cache, all at once. These are real reads, because a processor drops most of so
/// many prefetches in a row.
inline void prefetchColumns(const PageView& view, std::size_t stride, int columns) {
    const volatile float* column = view.page->columns.data();
    for (int index = 0; index < columns; ++index, column += stride)
        for (std::size_t first = 0; first <= view.count; first += cacheLine / sizeof(float))
            static_cast<void>(column[first]);
}

/// Owns and recycles the pages of one emitter. Only the simulating thread calls it.
class PageStore {
public:
    explicit PageStore(std::size_t floatsPerPage) : _floatsPerPage(floatsPerPage) {}

    /// A page with one user. If it throws std::bad_alloc, nothing has changed.
    Page* take();

    void release(Page* page) {
        if (--page->users == 0) _free.push_back(page);
    }

    /// Call once per step. From time to time it frees pages that have gone unused.
    void trim();

    /// Frees all but `kept` of the pages that are unused now.
    void freeUnused(std::size_t kept = 0);

private:
    std::size_t _floatsPerPage;
    std::vector<std::unique_ptr<Page>> _pages;
    std::vector<Page*> _free;
    std::size_t _fewestFree = 0;
    unsigned int _stepsSinceTrim = 0;
};

} // namespace osgParticleLesson
