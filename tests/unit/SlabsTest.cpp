#include "base/Slabs.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace tests {
namespace {

TEST(Slabs, KeepObjectsOfAnySizeApartWhileTheyComeAndGo) {
    std::minstd_rand random(1);
    std::vector<osgParticleLesson::slabs::Vector<std::uint8_t>> objects(3000);
    for (std::size_t turn = 0; turn < 40000; ++turn) {
        const std::size_t index = random() % objects.size();
        const auto mark = static_cast<std::uint8_t>(index);
        auto& object = objects[index];
        ASSERT_EQ(std::count(object.begin(), object.end(), mark), object.size());

        // Phases of freeing empty whole slabs.
        const std::size_t bytes = turn / 10000 % 2 == 1 ? 0 : random() % 2 == 0 ? 600 : random() % 3000;
        object = {};
        object.shrink_to_fit();
        object.assign(bytes, mark);
        ASSERT_EQ(reinterpret_cast<std::uintptr_t>(object.data()) % alignof(std::max_align_t), 0U);
    }
}

} // namespace
} // namespace tests
