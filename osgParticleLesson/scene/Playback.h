#pragma once

#include "scene/Clock.h"
#include "scene/ColliderFinder.h"
#include "scene/Drawables.h"
#include "scene/FinishActions.h"
#include "scene/PathState.h"
#include "scene/Visibility.h"

#include <osgUtil/CullVisitor>

namespace osgParticleLesson {

/// The private side of a ParticleNode: it keeps a simulation in step with the host's frames.
class Playback {
public:
    /// What the node does in an update.
    enum class State {
        Starting, ///< Its effect or back end is new, and has yet to be updated in a scene.
        Playing,  ///< It takes the steps that are due.
        Asleep,   ///< No camera sees it, so it only notes the time that it must catch up to.
        Finished  ///< It has no particles and none can come, so it only keeps time. It is not culled.
    };

    Playback(ParticleNode& node, Effect* effect);

    static Playback& of(ParticleNode& node) { return *node._playback; }

    State state() const { return _state; }
    const Simulation& simulation() const { return _simulation; }
    const Drawables& drawables() const { return _drawables; }
    const BackendChoice& backendChoice() const { return _backendChoice; }
    Clock& clock() { return _clock; }
    FinishActions& finishActions() { return _finishActions; }
    PathState& pathState() { return _pathState; }
    ColliderFinder& colliders();

    Effect* effect() const { return _effect.get(); }
    void setEffect(Effect* effect);
    void setBackend(ParticleNode::Backend backend);

    bool sleepsWhileUnseen() const { return _sleepsWhileUnseen; }
    void setSleepsWhileUnseen(bool sleeps);

    /// The timeline as it is, which may be behind the host's clock.
    Timeline& timeline() { return Timeline::of(_simulation); }

    /// The timeline, brought up to date for a change that must not reach into the past.
    Timeline& currentTimeline();

    /// Call after the host has moved the timeline's time. With `unties`, a start time is forgotten.
    void followTimeline(bool unties);

    /// Whether the frame has work for it. If that is only to keep time, this does it.
    bool isDue(const osg::FrameStamp& stamp);

    /// The whole update of a node that is due.
    void update(const osg::FrameStamp& stamp, const osg::NodePath& path);

    /// Whether it is small, and its update is no more than advance() and conclude().
    bool canAdvanceOnWorker() const;

    /// Plays the frame, once the path state has been followed. True if conclude() must follow, on the update thread, to
    /// tell the graph what has changed. `root` is the scene's.
    bool advance(const osg::FrameStamp& stamp, osg::Node& root);
    void conclude(osg::Node& root);

    /// Whether it sleeps or thins by what the cameras see, so that cull must call seenBy().
    bool watchesCameras() const { return _sleepsWhileUnseen || _thinsWithDistance; }

    /// A camera has reached the node. Any number of cull threads may call it.
    void seenBy(osgUtil::CullVisitor& visitor);

    Diagnostics diagnose() const;
    bool readBack(osg::GraphicsContext& context);

private:
    void followEffect();
    void rebuildDrawables();
    bool isEdited() const;
    bool maySleep();
    bool staysFinished(const osg::FrameStamp& stamp);
    void wake();
    void play(double time, bool seeks, bool isBlank);

    // What cull reads comes first, away from what other threads write in every update.
    std::atomic<State> _state{State::Starting}; ///< One cull thread may wake the node while another reads this.
    bool _thinsWithDistance = false;
    bool _sleepsWhileUnseen = false;

    ParticleNode& _node;
    osg::ref_ptr<Effect> _effect;
    std::uint64_t _checkedRevision = 0; ///< The latest revision of any effect when this one was last looked at.
    Simulation _simulation;
    BackendChoice _backendChoice;
    Drawables _drawables;
    Clock _clock;
    std::optional<unsigned int> _frameNumber; ///< Of the last update.
    double _wakeTime = 0.0;                   ///< The effect's time at the last update, while it is asleep.
    PathState _pathState;
    Visibility _visibility;
    FinishActions _finishActions;
    std::unique_ptr<ColliderFinder> _colliders; ///< Null until one is needed.
};

} // namespace osgParticleLesson
