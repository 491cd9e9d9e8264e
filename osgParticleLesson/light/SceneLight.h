#pragma once

#include "light/InstanceLight.h"
#include "light/LampTree.h"

#include <deque>
#include <mutex>

namespace osgParticleLesson {

/// The instances that one update of a scene reached, seen or not, as what casts shadows and gives light.
class SceneLight : public FrameLight {
public:
    /// Tells one update from all others.
    struct Moment {
        bool operator==(const Moment& other) const {
            return world == other.world && frameNumber == other.frameNumber && simulationTime == other.simulationTime;
        }

        const void* world = nullptr;
        unsigned int frameNumber = 0;
        double simulationTime = 0.0;
    };

    /// Empties it, and keeps its memory.
    void begin(const Moment& moment) {
        _moment = moment;
        _count = 0;
        _hasTree = false;
    }

    const Moment& moment() const { return _moment; }

    /// The new one stays where it is while more are added.
    InstanceLight& addInstance();
    const InstanceLight& instance(std::size_t number) const { return _instances[number]; }
    std::size_t count() const { return _count; }

    /// Every instance must have been read. Any thread may call it.
    const LampTree& lamps() const;

private:
    Moment _moment;
    std::deque<InstanceLight> _instances;
    std::size_t _count = 0;
    mutable std::mutex _mutex;
    mutable std::atomic<bool> _hasTree{false};
    mutable LampTree _tree;
};

} // namespace osgParticleLesson
