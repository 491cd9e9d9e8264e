#pragma once

#include <algorithm>
#include <vector>

namespace osgParticleLesson {

/// A growable ring buffer with random access. Unlike std::deque it allocates nothing once it is large enough, and
/// removed items are not destroyed, so their heap memory is reused.
template <typename Item> class Ring {
public:
    std::size_t size() const { return _size; }
    std::size_t capacity() const { return _items.size(); }
    bool empty() const { return _size == 0; }
    Item& operator[](std::size_t index) { return _items[placeOf(index)]; }
    const Item& operator[](std::size_t index) const { return _items[placeOf(index)]; }
    Item& back() { return (*this)[_size - 1]; }
    const Item& back() const { return (*this)[_size - 1]; }

    void reserve(std::size_t capacity) {
        if (capacity <= _items.size()) return;
        std::rotate(_items.begin(), _items.begin() + static_cast<std::ptrdiff_t>(_first), _items.end());
        _first = 0;
        _items.reserve(capacity);
        _items.resize(capacity);
    }

    /// Adds an item and returns it. It keeps the value that its storage last held, so the caller must assign it.
    Item& append() {
        if (_size == _items.size()) reserve(_size < 256 ? 2 * _size + 1 : _size / 4 * 5);
        return (*this)[_size++];
    }

    void truncate(std::size_t size) { _size = std::min(_size, size); }

    void popFront() {
        _first = placeOf(1);
        --_size;
    }

    /// Binary search for the partition point: the number of leading items for which `holds` is true. It must be false
    /// for all later items.
    template <typename Condition> std::size_t countWhile(const Condition& holds) const {
        std::size_t low = 0;
        for (std::size_t high = _size; low < high;) {
            const std::size_t middle = (low + high) / 2;
            if (holds((*this)[middle])) low = middle + 1;
            else high = middle;
        }
        return low;
    }

private:
    std::size_t placeOf(std::size_t index) const {
        return _first + index - (_first + index < _items.size() ? 0 : _items.size());
    }

    std::vector<Item> _items;
    std::size_t _first = 0;
    std::size_t _size = 0;
};

} // namespace osgParticleLesson
