#include "render/ArrayPlanes.h"

namespace osgParticleLesson {

void writeArrayPlanes(const CpuFrame::Emitter& emitter, const std::vector<int>& columns, float* target) {
    constexpr std::size_t particlesPerTask = 16384;
    const std::size_t planes = (columns.size() + 3) / 4;
    forPageRanges(emitter, particlesPerTask, [&](const PageView* page, const PageView* end, std::size_t first) {
        for (; page != end; first += page++->count) {
            const float* const own = page->page->columns.data();
            const auto addressOf = [](const PageView& view) {
                return reinterpret_cast<std::intptr_t>(view.page->columns.data());
            };
            if (end - page > 2) prefetchLines(page[2].page);
            for (std::size_t plane = 0; plane < planes; ++plane) {
                // The last plane is filled up with its last column.
                std::array<const float*, 4> words{};
                for (std::size_t word = 0; word < words.size(); ++word)
                    words[word] = own + emitter.stride * columns[std::min(4 * plane + word, columns.size() - 1)];
                lanes::interleave(words.data(), 1, page->count, target + 4 * (plane * emitter.count + first),
                                  emitter.count, page + 1 == end ? 0 : addressOf(page[1]) - addressOf(*page));
            }
        }
    });
    lanes::finishInterleaving();
}

CenterCode::CenterCode(const CompiledEffect& compiled) {
    for (std::size_t index = 0; index < compiled.emitters.size(); ++index) {
        Kernel kernel = compiled.emitters[index].inView;
        kernel.outputs.resize(3);
        emitters.emplace_back(kernel, PageShape{compiled.derived<EffectCode>().emitters[index].shape.stride});
    }
}

} // namespace osgParticleLesson
