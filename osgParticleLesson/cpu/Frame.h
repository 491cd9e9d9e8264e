#pragma once

#include "cpu/PageStore.h"
#include "kernel/Inputs.h"

#include <mutex>

namespace osgParticleLesson {

/// All that drawing needs of one update. It does not change while it is published.
struct Frame {
    struct Emitter {
        std::shared_ptr<PageStore> store;
        std::size_t stride = 0; ///< Floats from one column of a page to the next.
        std::vector<PageView> pages;
    };

    /// Gives the pages back to their stores. Only the simulating thread may call it.
    void releasePages();

    Inputs inputs;
    osg::Matrixd localToWorld;
    std::vector<Emitter> emitters;
};

/// Hands frames from the update thread to the draw threads, which may still be on the frame before.
class FrameQueue {
    struct Slot;

public:
    /// Keeps a frame from being reused while it is drawn.
    class Reader {
    public:
        /// The newest frame whose number is not above `frameNumber`, or else the oldest.
        Reader(FrameQueue& queue, unsigned int frameNumber);
        Reader(const Reader&) = delete;
        Reader& operator=(const Reader&) = delete;
        ~Reader();

        /// Null before the first frame.
        const Frame* frame() const { return _slot ? &_slot->frame : nullptr; }

    private:
        FrameQueue& _queue;
        Slot* _slot;
    };

    /// Withdraws all but the newest frame, and returns an empty one to fill. Call it before stepping, so that the
    /// step can reuse their pages.
    Frame& begin();

    void publish(unsigned int frameNumber);

private:
    struct Slot {
        Frame frame;
        unsigned int number = 0;
        unsigned int readers = 0;
    };

    std::mutex _mutex;
    std::vector<std::unique_ptr<Slot>> _slots;
    Slot* _filling = nullptr;
    Slot* _newest = nullptr;
    Slot* _previous = nullptr;
};

} // namespace osgParticleLesson
