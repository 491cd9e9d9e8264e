#pragma once

#include <cstddef>
#include <vector>

namespace osgParticleLesson {

/// A view of consecutive items, like C++20's std::span.
template <typename Item> class Span {
public:
    Span() = default;
    Span(Item* first, std::size_t size) : _first(first), _size(size) {}
    template <typename Other, typename Allocator>
    Span(std::vector<Other, Allocator>& all) : Span(all.data(), all.size()) {}
    template <typename Other, typename Allocator>
    Span(const std::vector<Other, Allocator>& all) : Span(all.data(), all.size()) {}

    Item* begin() const { return _first; }
    Item* end() const { return _first + _size; }
    std::size_t size() const { return _size; }
    bool empty() const { return _size == 0; }
    Item& operator[](std::size_t index) const { return _first[index]; }

    /// The items from index `from` up to `to`.
    Span slice(std::size_t from, std::size_t to) const { return {_first + from, to - from}; }

private:
    Item* _first = nullptr;
    std::size_t _size = 0;
};

} // namespace osgParticleLesson
