#pragma once

#include "cpu/PageStore.h"
#include "sim/Frame.h"

namespace osgParticleLesson {

/// The pages of particles that a frame shares with the CPU back end.
struct CpuFrame : FrameParticles {
    struct Emitter {
        std::shared_ptr<PageStore> store;
        std::size_t stride = 0; ///< Floats from one column of a page to the next.
        std::vector<PageView> pages;
        std::size_t count = 0; ///< The particles in all of them.
    };

    void release() override {
        for (Emitter& emitter : emitters) {
            for (const PageView& view : emitter.pages) emitter.store->release(view.page);
            emitter.pages.clear();
        }
    }

    void listMemory(WorkingSet& memory) const override {
        memory.addObject(*this);
        memory.add(emitters);
        for (const Emitter& emitter : emitters) memory.add(emitter.pages);
    }

    /// The frame's particles, or its sample of those on the GPU. Null if it has neither.
    static const CpuFrame* of(const Frame& frame) {
        return frame.isBlank ? nullptr
                             : dynamic_cast<const CpuFrame*>(frame.sample ? frame.sample.get() : frame.particles.get());
    }

    std::vector<Emitter> emitters;
};

} // namespace osgParticleLesson
