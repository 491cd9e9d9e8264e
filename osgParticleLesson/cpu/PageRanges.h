#pragma once

#include "base/Parallel.h"
#include "cpu/CpuFrame.h"
#include "cpu/Lanes.h"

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

} // namespace osgParticleLesson
