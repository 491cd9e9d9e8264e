#pragma once

#include "kernel/Inputs.h"
#include "sim/EyeNotes.h"
#include "sim/WorkingSet.h"

#include <osgParticleLesson/Diagnostic.h>

#include <atomic>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

namespace osgParticleLesson {

/// The part of a frame that each back end defines for itself.
struct FrameParticles {
    virtual ~FrameParticles() = default;

    /// Lets go of what it shares with the simulation. Only the simulating thread may call it.
    virtual void release() = 0;

    virtual void listMemory(WorkingSet& /*memory*/) const {}
};

/// The light of the scene that a frame belongs to, which the renderer defines.
struct FrameLight {
    virtual ~FrameLight() = default;
};

/// All that drawing needs of one update. It does not change while it is published.
struct Frame {
    /// The back end's own part, which is made on first use. A frame is only ever filled by one back end.
    template <typename Particles> Particles& particlesAs() {
        if (!particles) particles = std::make_unique<Particles>();
        return static_cast<Particles&>(*particles);
    }
    template <typename Particles> const Particles& particlesAs() const {
        return static_cast<const Particles&>(*particles);
    }

    void release() {
        light.reset();
        if (particles) particles->release();
        if (sample) sample->release();
    }

    /// The place in the world that stands for all its particles.
    osg::Vec3d place() const { return inputs.focus().value_or(localToWorld.getTrans()); }

    Inputs inputs;
    osg::Matrixd localToWorld;
    osg::Matrixd worldToLocal;
    std::shared_ptr<const Globe> globe;
    bool isBlank = false; ///< Whether it is from before the node's start time, and so shows nothing.
    std::unique_ptr<FrameParticles> particles;

    /// Null, or some of a GPU's particles as the processor has simulated them. Each stands for `sampleWeight`.
    std::unique_ptr<FrameParticles> sample;
    float sampleWeight = 1.0F;

    std::shared_ptr<const FrameLight> light; ///< Null unless the effect gives light or has volume shading.
    std::size_t placeInLight = 0;
    std::shared_ptr<const EyeNotes> eyes; ///< Null unless the effect needs them.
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
        Reader(Reader&& other) noexcept : _slot(std::exchange(other._slot, nullptr)) {}
        Reader(const Reader&) = delete;
        Reader& operator=(const Reader&) = delete;
        ~Reader();

        /// Null before the first frame.
        const Frame* frame() const { return _slot ? &_slot->frame : nullptr; }

    private:
        Slot* _slot;
    };

    /// Withdraws the frames that no draw can still want, and returns an empty one to fill. Call it before stepping, so
    /// that the step can reuse their pages. With no draw thread that is all of them, and the step works in place.
    Frame& begin();

    void publish(unsigned int frameNumber);

    /// Only the simulating thread may call it.
    void listMemory(WorkingSet& memory) const;

    /// The calling thread runs the node's updates, though workers may fill its frames.
    void setUpdateThread() { _updateThread = std::this_thread::get_id(); }

    /// Records that a draw has lacked the memory for all of a frame's particles. Any thread may call these.
    void noteCutShort() { _hasBeenCutShort = true; }
    bool hasBeenCutShort() const { return _hasBeenCutShort; }

    /// Whether the node's weather meets scenery.
    void setHasScenery(bool has) { _hasScenery.store(has, std::memory_order_relaxed); }
    bool hasScenery() const { return _hasScenery.load(std::memory_order_relaxed); }

    /// Records that a draw would use Frame::sample.
    void wantSample() { _wantsSample.store(true, std::memory_order_relaxed); }
    bool wantsSample() const { return _wantsSample.load(std::memory_order_relaxed); }

    /// Records that the host's state has kept a draw from working. The fault is forgotten after a few frames without
    /// it.
    void noteFault(const Diagnostic& fault);
    std::optional<Diagnostic> fault();

    /// From now on, the newest frame stays through the next step.
    void expectDrawThread() {
        if (!_hasDrawThread.load(std::memory_order_relaxed)) _hasDrawThread.store(true, std::memory_order_relaxed);
    }

    /// Calls expectDrawThread() if the thread that draws is not the one that updates.
    void noteDrawThread(std::thread::id thread) {
        if (thread != _updateThread.load(std::memory_order_relaxed)) expectDrawThread();
    }

private:
    struct Slot {
        Frame frame;
        unsigned int number = 0;
        std::atomic<unsigned int> readers{0};
    };

    std::mutex _mutex;
    std::vector<std::unique_ptr<Slot>> _slots;
    std::atomic<std::thread::id> _updateThread{};
    std::atomic<bool> _hasBeenCutShort{false};
    std::atomic<bool> _hasDrawThread{false};
    std::atomic<bool> _wantsSample{false};
    std::atomic<bool> _hasScenery{false};
    Slot* _filling = nullptr;
    Slot* _newest = nullptr;
    Slot* _previous = nullptr;
    /// The last fault, and the number of the newest frame at that time.
    std::unique_ptr<std::pair<Diagnostic, unsigned int>> _fault;
};

} // namespace osgParticleLesson
