#pragma once

#include "cpu/GpuReport.h"
#include "cpu/Lookahead.h"
#include "cpu/PageStore.h"
#include "cpu/Script.h"

#include <atomic>
#include <mutex>
#include <thread>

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
    std::shared_ptr<const Globe> globe;
    bool isBlank = false; ///< If so, nothing else counts.
    std::vector<Emitter> emitters;
    std::shared_ptr<const Cue> cue; ///< In place of the emitters, on the GPU back end.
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

    /// Withdraws the frames that no draw can still want, and returns an empty one to fill. Call it before stepping, so
    /// that the step can reuse their pages. With no draw thread that is all of them, and the step works in place.
    Frame& begin();

    void publish(unsigned int frameNumber);

    /// From now on, the newest frame stays through the next step. A draw from another thread has the same effect.
    void expectDrawThread() {
        if (!_hasDrawThread.load(std::memory_order_relaxed)) _hasDrawThread.store(true, std::memory_order_relaxed);
    }

    void trace(Footprint& footprint) const {
        footprint.add(this, sizeof *this);
        footprint.add(_slots);
        if (!_filling) return;
        footprint.add(_filling, sizeof(Slot));
        footprint.add(_filling->frame.inputs.words(), input::FirstParameter * sizeof(float));
        footprint.add(_filling->frame.emitters);
        if (!_filling->frame.emitters.empty()) footprint.add(_filling->frame.emitters[0].pages);
    }

    GpuReport report;

private:
    struct Slot {
        Frame frame;
        unsigned int number = 0;
        unsigned int readers = 0;
    };

    std::mutex _mutex;
    std::vector<std::unique_ptr<Slot>> _slots;
    std::thread::id _updateThread;
    std::atomic<bool> _hasDrawThread{false};
    Slot* _filling = nullptr;
    Slot* _newest = nullptr;
    Slot* _previous = nullptr;
};

} // namespace osgParticleLesson
