#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>

namespace osgParticleLesson {

/// A queue of bits. Positions count from the first bit that was ever written. Room that is reserved is not touched
/// until it is used.
class BitRing {
public:
    std::uint64_t end() const { return _end; }

    /// `value` must fit in `width` bits, which is at most 64.
    void write(std::uint64_t value, unsigned int width) {
        if (width == 0) return;
        const std::uint64_t word = _end / 64;
        if (word + 2 - _firstWord > _capacity)
            reserve(64 * (_capacity < 1024 ? 2 * _capacity + 16 : _capacity / 8 * 9));
        const unsigned int used = _end % 64;
        at(word) = used == 0 ? value : (at(word) & maskOf(used)) | value << used;
        if (used + width > 64) at(word + 1) = value >> (64 - used);
        _end += width;
    }

    /// Moves `position` past the bits.
    std::uint64_t read(std::uint64_t& position, unsigned int width) const {
        if (width == 0) return 0;
        const unsigned int used = position % 64;
        std::uint64_t value = at(position / 64) >> used;
        if (used + width > 64) value |= at(position / 64 + 1) << (64 - used);
        position += width;
        return value & maskOf(width);
    }

    void reserve(std::uint64_t bits) {
        const std::uint64_t capacity = bits / 64 + 2;
        if (capacity <= _capacity) return;
        Words words(new std::uint64_t[capacity]); // NOLINT(modernize-make-unique): that would zero it
        for (std::uint64_t word = _firstWord; word * 64 < _end; ++word) words[word - _firstWord] = at(word);
        _words = std::move(words);
        _capacity = capacity;
        _firstPlace = 0;
    }

    void forgetFrom(std::uint64_t position) { _end = position; }

    void forgetBefore(std::uint64_t position) {
        _firstPlace = placeOf(position / 64);
        _firstWord = position / 64;
    }

private:
    using Words = std::unique_ptr<std::uint64_t[]>; // NOLINT(modernize-avoid-c-arrays): a vector would be zeroed

    static std::uint64_t maskOf(unsigned int width) { return ~std::uint64_t{0} >> (64 - width); }

    std::uint64_t placeOf(std::uint64_t word) const {
        const std::uint64_t place = _firstPlace + (word - _firstWord);
        return place < _capacity ? place : place - _capacity;
    }

    std::uint64_t& at(std::uint64_t word) const { return _words[placeOf(word)]; }

    Words _words;
    std::uint64_t _capacity = 0; ///< In words.
    std::uint64_t _firstWord = 0;
    std::uint64_t _firstPlace = 0;
    std::uint64_t _end = 0;
};

} // namespace osgParticleLesson
