#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <thread>
#include <vector>

namespace osgParticleLesson {

/// Epoch-based reclamation for what a world publishes. Each host frame is an epoch. A frame or a block that is replaced
/// is tagged with lastCulled(), and may be reused once that epoch has expired. With no draw thread an epoch expires as
/// the next begins, so steps work in place.
class Epochs {
public:
    using Number = std::uint64_t;

    /// Keeps an epoch from expiring while a draw reads it.
    class Reader {
    public:
        Reader(Epochs& epochs, Number epoch);
        Reader(const Reader&) = delete;
        Reader& operator=(const Reader&) = delete;
        ~Reader();

        /// False if it had expired already, so that its frames must not be read.
        explicit operator bool() const { return _isValid; }

    private:
        Epochs& _epochs;
        Number _epoch;
        bool _isValid;
    };

    /// Starts an epoch, in the thread that updates. `viewer` is any address that tells one viewer from another.
    void begin(const void* viewer);

    /// Notes that a cull has handed frames to a draw, and returns their epoch.
    Number noteCull() {
        if (lastCulled() != _current) _lastCulled.store(_current, std::memory_order_relaxed);
        return _current;
    }

    Number lastCulled() const { return _lastCulled.load(std::memory_order_relaxed); }
    bool hasExpired(Number epoch) const { return epoch < _oldest.load(std::memory_order_relaxed); }

    /// From now on, each viewer's last epoch stays through the next update.
    void expectDrawThread() {
        if (!_hasDrawThread.load(std::memory_order_relaxed)) _hasDrawThread.store(true, std::memory_order_relaxed);
    }

private:
    std::mutex _mutex;
    Number _current = 0;
    std::atomic<Number> _oldest{1};
    std::atomic<Number> _lastCulled{0};
    std::atomic<bool> _hasDrawThread{false};
    std::thread::id _updateThread;
    std::vector<Number> _beingRead;
    std::array<const void*, 4> _viewers{}; ///< Those that began the latest epochs, newest first.
};

} // namespace osgParticleLesson
