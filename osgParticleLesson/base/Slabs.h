#pragma once

#include <cstddef>
#include <vector>

/// A slab allocator for the small objects that every instance has. Those of one size lie side by side in the order in
/// which they were made, so a pass over a crowd reads them as it would an array. The general heap would scatter them
/// among the host's allocations, and each would cost a cache miss. Any thread may use it.
namespace osgParticleLesson::slabs {

void* allocate(std::size_t bytes);
void deallocate(void* memory, std::size_t bytes) noexcept;

/// The base of a class whose objects lie in slabs.
struct Allocated {
    // NOLINTNEXTLINE(misc-new-delete-overloads,cert-dcl54-cpp): the sized operator delete is its match
    static void* operator new(std::size_t bytes) { return allocate(bytes); }
    static void operator delete(void* memory, std::size_t bytes) { deallocate(memory, bytes); }
};

template <typename Item> struct Allocator {
    using value_type = Item; // NOLINT(readability-identifier-naming): the standard's name

    Allocator() = default;
    template <typename Other> Allocator(const Allocator<Other>& /*other*/) {}

    Item* allocate(std::size_t count) { return static_cast<Item*>(slabs::allocate(count * sizeof(Item))); }
    void deallocate(Item* items, std::size_t count) { slabs::deallocate(items, count * sizeof(Item)); }

    bool operator==(const Allocator& /*other*/) const { return true; }
    bool operator!=(const Allocator& /*other*/) const { return false; }
};

template <typename Item> using Vector = std::vector<Item, Allocator<Item>>;

} // namespace osgParticleLesson::slabs
