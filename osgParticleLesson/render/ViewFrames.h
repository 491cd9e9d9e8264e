#pragma once

#include "sim/FrameStore.h"

#include <deque>

namespace osgParticleLesson {

/// The worlds whose frames one cull has found, which it keeps alive, and the epoch that each was in.
class ViewFrames {
public:
    /// Keeps those frames from being reused while they are drawn.
    class Reader {
    public:
        explicit Reader(ViewFrames& frames) : _frames(frames) {
            for (World& world : frames._worlds)
                _isValid = static_cast<bool>(world.reader.emplace(*world.store->epochs, world.epoch)) && _isValid;
        }
        Reader(const Reader&) = delete;
        Reader& operator=(const Reader&) = delete;
        ~Reader() {
            for (World& world : _frames._worlds) world.reader.reset();
        }

        /// False if a later update has reused them, so that nothing may be drawn.
        explicit operator bool() const { return _isValid; }

    private:
        ViewFrames& _frames;
        bool _isValid = true;
    };

    void clear() { _worlds.clear(); }

    /// `hasDrawThread` tells whether the view is known to be drawn beside the next update.
    void add(const std::shared_ptr<FrameStore>& store, bool hasDrawThread) {
        for (const World& world : _worlds)
            if (world.store == store) return;
        World& added = _worlds.emplace_back();
        added.store = store;
        added.epoch = store->epochs->noteCull();
        if (hasDrawThread) store->epochs->expectDrawThread();
    }

private:
    struct World {
        std::shared_ptr<FrameStore> store;
        Epochs::Number epoch = 0;
        std::optional<Epochs::Reader> reader;
    };

    std::deque<World> _worlds;
};

} // namespace osgParticleLesson
