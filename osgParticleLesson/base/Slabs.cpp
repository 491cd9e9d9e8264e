#include "base/Slabs.h"

#include "base/Prefetch.h"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

namespace osgParticleLesson::slabs {
namespace {

// The sanitizers must see each object.
#ifdef OSGPARTICLELESSON_PLAIN_HEAP
constexpr std::size_t largestObject = 0;
#else
constexpr std::size_t largestObject = 2048;
#endif
constexpr std::size_t granule = 16;
constexpr std::size_t slabBytes = 32768;

struct Slab {
    alignas(cacheLine) std::array<std::byte, slabBytes> bytes;
    std::size_t used = 0;      ///< The bytes that have ever been handed out.
    std::size_t objects = 0;   ///< Those that are in use.
    void* firstFree = nullptr; ///< Each freed object holds the address of the next.
};

/// The slabs for objects of one size.
struct SizeClass {
    std::mutex mutex;
    std::map<const void*, std::unique_ptr<Slab>, std::greater<>> all; ///< By their addresses.
    std::vector<Slab*> withRoom;
};

/// They are never destroyed, because a node may be deleted during process exit.
SizeClass& classFor(std::size_t bytes) {
    static auto* const classes = new std::array<SizeClass, largestObject / granule + 1>;
    return (*classes)[bytes / granule];
}

bool isFull(const Slab& slab, std::size_t bytes) { return !slab.firstFree && slab.used + bytes > slabBytes; }

std::size_t roundedUp(std::size_t bytes) { return (std::max<std::size_t>(bytes, 1) + granule - 1) / granule * granule; }

} // namespace

void* allocate(std::size_t bytes) {
    bytes = roundedUp(bytes);
    if (bytes > largestObject) return ::operator new(bytes);
    SizeClass& sized = classFor(bytes);
    const std::lock_guard lock(sized.mutex);
    if (sized.withRoom.empty()) {
        // Freeing must never allocate.
        if (sized.withRoom.capacity() <= sized.all.size()) sized.withRoom.reserve(2 * sized.all.size() + 1);
        std::unique_ptr<Slab> fresh(new Slab);
        Slab* const address = fresh.get();
        sized.all.emplace(address, std::move(fresh));
        sized.withRoom.push_back(address);
    }
    Slab& slab = *sized.withRoom.back();
    void* memory = slab.firstFree;
    if (memory) slab.firstFree = *static_cast<void**>(memory);
    else memory = &slab.bytes[std::exchange(slab.used, slab.used + bytes)];
    ++slab.objects;
    if (isFull(slab, bytes)) sized.withRoom.pop_back();
    return memory;
}

void deallocate(void* memory, std::size_t bytes) noexcept {
    bytes = roundedUp(bytes);
    if (bytes > largestObject) return ::operator delete(memory);
    SizeClass& sized = classFor(bytes);
    const std::lock_guard lock(sized.mutex);
    const auto entry = sized.all.lower_bound(memory);
    Slab& slab = *entry->second;
    if (isFull(slab, bytes)) sized.withRoom.push_back(&slab);
    *static_cast<void**>(memory) = std::exchange(slab.firstFree, memory);
    if (--slab.objects > 0) return;

    // One empty slab stays, so that an object which comes and goes allocates nothing.
    slab.used = 0;
    slab.firstFree = nullptr;
    if (sized.withRoom.size() == 1) return;
    sized.withRoom.erase(std::find(sized.withRoom.begin(), sized.withRoom.end(), &slab));
    sized.all.erase(entry);
}

} // namespace osgParticleLesson::slabs
