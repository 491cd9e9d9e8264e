#pragma once

#include "cpu/CpuFrame.h"
#include "cpu/Lanes.h"
#include "cpu/Parallel.h"

namespace osgParticleLesson {

/// Calls `work(firstPage, endPage, firstParticle)` on ranges of an emitter's pages, over all threads if there are many.
template <typename Work>
void forPageRanges(const CpuFrame::Emitter& emitter, std::size_t particlesPerTask, const Work& work) {
    const PageView* const pages = emitter.pages.data();
    parallel::forRanges(emitter.pages.size(), particlesPerTask / largestPage, [&](std::size_t begin, std::size_t end) {
        std::size_t first = 0;
        for (std::size_t index = 0; index < begin; ++index) first += pages[index].count;
        work(pages + begin, pages + end, first);
        if (end - begin < emitter.pages.size()) lanes::finishInterleaving();
    });
}

/// Writes those columns of an emitter's particles as planes. A plane has four columns, and one texel for each particle.
void writeArrayPlanes(const CpuFrame::Emitter& emitter, const std::vector<int>& columns, float* target);

/// For each emitter, code that gives only the `seen::Center` of its particles. Get it from CompiledEffect::derived().
struct CenterCode {
    explicit CenterCode(const CompiledEffect& compiled);

    std::vector<Code> emitters;
};

} // namespace osgParticleLesson
