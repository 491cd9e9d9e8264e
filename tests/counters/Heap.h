#pragma once

#include <cstdint>

/// Counts what passes through the global operator new, which Heap.cpp replaces.
namespace heap {

std::uint64_t allocations();
std::int64_t bytesInUse();

} // namespace heap
