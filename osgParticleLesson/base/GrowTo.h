#pragma once

#include <vector>

namespace osgParticleLesson {

/// Gives a buffer that is reused in each frame at least that many items, and some to spare. It never shrinks.
template <typename Item> void growTo(std::vector<Item>& items, std::size_t count) {
    if (items.size() < count) items.resize(count + count / 2);
}

} // namespace osgParticleLesson
