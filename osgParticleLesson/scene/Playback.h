#pragma once

#include "kernel/Compilation.h"
#include "light/LightList.h"
#include "scene/ColliderFinder.h"
#include "scene/Drawables.h"
#include "scene/EyeTracker.h"
#include "scene/FinishActions.h"
#include "scene/PathState.h"
#include "scene/UpdateQueue.h"
#include "scene/Visibility.h"
#include "sight/SightIndex.h"
#include "world/BudgetShare.h"
#include "world/Clock.h"
#include "world/CurrentTimeline.h"

#include <osgUtil/CullVisitor>

namespace osgParticleLesson {

/// The private side of a ParticleNode: it keeps a simulation in step with the host's frames.
class alignas(cacheLine) Playback final : public DeferredSteps {
public:
    /// What the node does in an update.
    enum class State {
        Starting, ///< Its effect or back end is new, and has yet to be updated in a scene.
        Playing,  ///< It takes the steps that are due.
        Asleep,   ///< No camera sees it, so it only notes the time that it must catch up to.
        Finished  ///< It has no particles and none can come, so it only keeps time. It is not culled.
    };

    Playback(ParticleNode& node, Effect* effect);
    Playback(const Playback&) = delete;
    Playback& operator=(const Playback&) = delete;
    ~Playback();

    static Playback& of(const ParticleNode& node) { return *node._playback; }

    State state() const { return _state; }
    const Simulation& simulation() const { return _simulation; }
    const Drawables& drawables() const { return _drawables; }
    const BackendChoice& backendChoice() const { return _backendChoice; }
    const Clock& clock() const { return _clock; }
    FinishActions& finishActions() { return _finishActions; }
    ColliderFinder& colliders();
    std::map<std::string, NodeLink> chosenColliders() const {
        return _colliders ? _colliders->choices() : std::map<std::string, NodeLink>();
    }

    Effect* effect() const { return _effect.get(); }
    void setEffect(Effect* effect);
    void setBackend(ParticleNode::Backend backend);

    void setMemoryLimit(std::size_t bytes);
    void setPlacementFunction(PlacementFunction function);

    /// Has the effect compiled for spawns from now on.
    void allowSpawns();

    double priority() const { return _priority; }
    void setPriority(double priority) { _priority = priority; }

    /// Returns the share of light that passes between two points in the node's coordinates. Any number of threads may
    /// call it between frames.
    double findTransmittance(const osg::Vec3d& from, const osg::Vec3d& to);

    bool sleepsWhileUnseen() const { return _sleepsWhileUnseen; }
    void setSleepsWhileUnseen(bool sleeps);

    /// The timeline as it is, which may be behind the host's clock.
    Timeline& timeline() { return Timeline::of(_simulation); }

    /// The timeline, brought up to date for a change that must not reach into the past.
    CurrentTimeline currentTimeline();

    /// The clock, for a change that must not reach into the last update.
    Clock& currentClock();

    /// Call after the host has moved the timeline's time. With `forgetsStartTime`, a start time is forgotten.
    void followTimeline(bool forgetsStartTime);

    /// The update traversal has reached the node. This notes what the frame and the graph say, and leaves the steps to
    /// the thread's UpdateQueue.
    void update(const osg::NodeVisitor& visitor);

    /// Runs the UpdateQueue that the node is waiting in, if any. Any thread may call it.
    void takeDueSteps() override {
        if (_isQueued.load(std::memory_order_acquire)) _queue->run();
    }

    /// For the queue, in any thread: plays the frame that update() noted, and leaves the queue. Returns the particles
    /// alive.
    std::size_t advance();

    /// The prefetch hints of a node that traversals reach soon after this one.
    const TraversalHints& upcoming() const { return _upcoming; }

    /// What advance() will use, apart from this object and the particles.
    const WorkingSet& workingSet() const { return _workingSet; }

    /// Whether it depends on what the cameras see, so that cull must call seenBy().
    bool watchesCameras() const { return _sleepsWhileUnseen || _thinsWithDistance || _watchesViews; }

    /// A camera has reached the node. Any number of cull threads may call it.
    void seenBy(osgUtil::CullVisitor& visitor);

    /// Whether osgDB's object cache may hand the node to others too.
    bool mayBeCached() const { return _mayBeCached; }
    void setMayBeCached() { _mayBeCached = true; }

    Diagnostics diagnose();
    bool readBack(osg::GraphicsContext& context);

private:
    /// What update() notes for advance().
    struct HostFrame {
        unsigned int number = 0;
        double simulationTime = 0.0;
        double referenceTime = 0.0;
    };

    bool isDue(const osg::FrameStamp& stamp);
    void readGraph(const osg::NodePath& path, const osg::FrameStamp& stamp);
    void joinLight(const osg::NodePath& path, const osg::FrameStamp& stamp);
    void fillLight(Frame& frame);
    osg::BoundingSphered findRegion();
    double tickClock(double hostTime);
    void noteView(osgUtil::CullVisitor& visitor);
    void followEffect();
    void rebuildDrawables();
    bool maySleep();
    bool staysFinished(const osg::FrameStamp& stamp);
    void wake(WorkBudget* budget = nullptr);
    void playFrame();
    void play(double time, bool seeks, bool isBlank);

    // The members that traversals read come first, up to `_clock`, so that they can be prefetched together. The flags
    // save following pointers to anything else.
    std::atomic<State> _state{State::Starting}; ///< One cull thread may wake the node while another reads this.
    std::atomic<bool> _isQueued{false};
    bool _thinsWithDistance = false;
    bool _sleepsWhileUnseen = false;
    bool _watchesViews = false; ///< Whether it has a budget or an EyeTracker.
    bool _takesPartInLight = false;
    bool _hasColliders = false;
    bool _findsGlobe = false;
    bool _hasPlacementFunction = false;
    Drawables _drawables;
    TraversalHints _upcoming;
    ParticleNode& _node;
    osg::ref_ptr<Effect> _effect;
    std::shared_ptr<const Compilation> _compilation;
    std::shared_ptr<UpdateQueue> _queue; ///< The queue that the node is in, or was last in.
    std::size_t _placeInQueue = 0;
    std::size_t _particleCount = 0;  ///< The particles on the processor after the last update.
    std::optional<HostFrame> _frame; ///< The host's frame at the last update.
    Simulation _simulation;
    FinishActions _finishActions;
    PathState _pathState;
    BackendChoice _backendChoice;

    Clock _clock;
    bool _mustSeek = false; ///< Whether all that has been played so far was played in the wrong surroundings.
    bool _mayBeCached = false;
    double _wakeTime = 0.0; ///< The effect's time at the last update, while it is asleep.
    Visibility _visibility;
    WorkingSet _workingSet;

    // Each of these four helpers is null until it is needed.
    std::unique_ptr<ColliderFinder> _colliders;
    std::unique_ptr<EyeTracker> _eyes;
    std::unique_ptr<BudgetShare> _budget;
    std::unique_ptr<SightIndex> _sight;
    Variant _variant;

    // The light members are used only by an effect that takes part in light.
    const osg::Node* _lightRoot = nullptr;
    std::shared_ptr<LightList> _lightList;
    std::shared_ptr<SceneLight> _light; ///< It is held from an update until its frame is filled.
    NodeLight* _ownLight = nullptr;
    std::size_t _placeInLight = 0;
    double _priority = 1.0;
};

} // namespace osgParticleLesson
