#pragma once

#include "scene/BackendChoice.h"
#include "scene/Clock.h"
#include "scene/ColliderFinder.h"
#include "scene/Drawables.h"
#include "scene/Whereabouts.h"

#include <osgUtil/CullVisitor>

#include <mutex>

namespace osgParticleLesson {

/// The private side of a ParticleNode: it keeps a simulation in step with the host's frames.
class Playback {
public:
    Playback(ParticleNode& node, Effect* played);

    Engine& engine() { return Engine::of(simulation); }

    /// Takes up any edit of the effect, and chooses the back end again.
    void followEffect();

    /// The engine, brought up to date for a change that must not reach into the past.
    Engine& awake();

    /// After the host has moved the engine's time.
    void holdClock(bool unties);

    void update(const osg::NodeVisitor& visitor);

    /// A camera has reached the node. Any number of cull threads may call it.
    void notice(osgUtil::CullVisitor& visitor);

    bool watchesCameras() const { return sleepsWhileUnseen || Engine::of(simulation).program()->thins; }
    /// Whether it was finished at the last update, and so has nothing to draw.
    bool isSpent() const { return _isSpent; }
    Diagnostics diagnose() const;
    bool readBack(osg::GraphicsContext& context);
    ColliderFinder& colliders();

    osg::ref_ptr<Effect> effect;
    Simulation simulation;
    Clock clock;
    BackendChoice choice;
    Drawables drawables;
    bool sleepsWhileUnseen = false;
    bool removesItself = false;
    ParticleNode::FinishedCallback finishedCallback;

private:
    void rebuild();
    bool maySleep();
    bool staysSpent(const osg::FrameStamp& stamp);
    void trace(Footprint& footprint) const;
    void play(double time, bool seeks, bool isBlank);
    void reportFinish(const osg::NodeVisitor& visitor);

    ParticleNode& _node;
    Whereabouts _whereabouts;
    std::unique_ptr<ColliderFinder> _colliders; ///< Null until one is needed.
    std::uint64_t _checkedRevision = 0;
    std::optional<unsigned int> _frameNumber;
    bool _isUntried = true; ///< Whether the program has yet to be updated in a scene.
    bool _wasFinished = false;
    bool _isSpent = false;

    std::mutex _cullMutex;             ///< Cull threads hold it for the rest.
    std::optional<double> _sleptUntil; ///< The time to wake into, while asleep.
    bool _wasSeen = true;              ///< Since the last update.
    bool _hasStaleBounds = false;      ///< From waking since then.
    double _viewDistance = 0.0;        ///< From the nearest camera that last saw it.
};

/// Adds a ParticleUpdateCallback to the node's update callbacks, unless one is there.
void ensureUpdateCallback(osg::Node& node);

} // namespace osgParticleLesson
