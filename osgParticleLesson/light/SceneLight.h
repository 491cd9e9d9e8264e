#pragma once

#include "light/LampTree.h"
#include "light/NodeLight.h"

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

    /// The new node stays where it is while more are added.
    NodeLight& addNode();
    const NodeLight& node(std::size_t number) const { return _nodes[number]; }
    std::size_t count() const { return _count; }

    /// Every node must have been read. Any thread may call it.
    const LampTree& lamps() const;

private:
    Moment _moment;
    std::deque<NodeLight> _nodes;
    std::size_t _count = 0;
    mutable std::mutex _mutex;
    mutable std::atomic<bool> _hasTree{false};
    mutable LampTree _tree;
};

} // namespace osgParticleLesson
