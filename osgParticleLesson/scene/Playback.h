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

    static Playback& of(ParticleNode& node) { return *node._playback; }

    Engine& engine() { return Engine::of(simulation); }

    /// Takes up any edit of the effect, and chooses the back end again.
    void followEffect();

    /// The engine, brought up to date for a change that must not reach into the past.
    Engine& awake();

    /// After the host has moved the engine's time.
    void holdClock(bool unties);

    /// Whether the frame has work for it. If that is only to keep time, this does it.
    bool isDue(const osg::FrameStamp& stamp);

    void update(const osg::FrameStamp& stamp, const osg::NodePath& path);

    /// Whether it is small, and its update is no more than advance() and conclude().
    bool isRoutine() const;

    /// Plays the frame, once the whereabouts have been followed. For a routine node it changes nothing outside, so any
    /// thread may call it. True if conclude() must follow. `root` is the scene's.
    bool advance(const osg::FrameStamp& stamp, osg::Node& root);
    void conclude(osg::Node& root);

    /// What an update uses.
    void trace(Footprint& footprint) const;

    /// A camera has reached the node. Any number of cull threads may call it.
    void notice(osgUtil::CullVisitor& visitor);

    Diagnostics diagnose() const;
    bool readBack(osg::GraphicsContext& context);
    ColliderFinder& colliders();

    // What cull reads comes first, away from what other threads write in every update.
    bool isSpent = false; ///< Finished at the last update, and so with nothing to draw.
    bool thins = false;   ///< With distance.
    bool sleepsWhileUnseen = false;
    osg::ref_ptr<Effect> effect;
    Simulation simulation;
    BackendChoice choice;
    Drawables drawables;

    bool removesItself = false;
    ParticleNode::FinishedCallback finishedCallback;
    Clock clock;
    Whereabouts whereabouts;

private:
    void rebuild();
    bool maySleep();
    bool staysSpent(const osg::FrameStamp& stamp);
    void catchUpOnSleep();
    void play(double time, bool seeks, bool isBlank);
    void reportFinish(osg::Node& root);

    ParticleNode& _node;

    std::unique_ptr<ColliderFinder> _colliders; ///< Null until one is needed.
    std::uint64_t _checkedRevision = 0;
    std::optional<unsigned int> _frameNumber;
    bool _isUntried = true; ///< Whether the program has yet to be updated in a scene.
    bool _wasFinished = false;

    std::mutex _cullMutex;             ///< Cull threads hold it for the rest.
    std::optional<double> _sleptUntil; ///< The time to wake into, while asleep.
    bool _wasSeen = true;              ///< Since the last update.
    bool _hasStaleBounds = false;      ///< From waking since then.
    double _viewDistance = 0.0;        ///< From the nearest camera that last saw it.
};

} // namespace osgParticleLesson
