#pragma once

#include "cpu/CpuBackend.h"
#include "gpu/GpuBackend.h"
#include "marks/MarkLog.h"
#include "world/Clock.h"
#include "world/InstanceBounds.h"
#include "world/JumpDetector.h"
#include "world/World.h"

#include <osg/CullStack>

namespace osgParticleLesson {

/// One running effect in a world: a player that is kept in step with the host's frames, and the frame that shows it.
class Instance {
public:
    /// What it does in an update.
    enum class State : std::uint8_t {
        Starting, ///< Its effect or back end is new, and has yet to be updated in a scene.
        Playing,  ///< It takes the steps that are due.
        Asleep,   ///< No camera sees it, so it only notes the time that it must catch up to.
        Idle,     ///< It has no particles and waits for a command, so it only records its path.
        Finished  ///< It has no particles and none can come, so it only notes the host's time.
    };

    /// The host's frame, as the last update noted it.
    struct HostFrame {
        unsigned int number = 0;
        double simulationTime = 0.0;
        double referenceTime = 0.0;
    };

    /// What the update traversal writes, for the frame's steps to read.
    struct SceneInputs {
        bool mustSeek = false;  ///< Whether all that has been played so far was played in the wrong surroundings.
        bool wasSought = false; ///< Whether a seek since the last update has taken its placement for the whole past.
        bool maySleep = false;  ///< Whether the host lets it sleep, and waits for no event from it.
        bool isHidden = false;  ///< Whether its frames must show nothing, as when the GPU has refused it.
        bool hasScenery = false;
        Frame::Budget budget;
        Conditions conditions;
        osg::Matrixd placement;
    };

    /// What its frames carry for the draw, apart from particles. It seldom changes.
    struct FrameExtras {
        std::shared_ptr<const EyeNotes> eyes;
        std::shared_ptr<GpuReport> reportAwaitingSupport;
    };

    Instance(const std::shared_ptr<const CompiledEffect>& compiled, std::unique_ptr<Backend> backend,
             const Materials& materials);
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;
    ~Instance();

    /// Plays another effect or back end up to the same time. `effort` is as in Player::seek().
    void replace(const std::shared_ptr<const CompiledEffect>& compiled, std::unique_ptr<Backend> backend,
                 const Materials& materials, double effort);

    void attach(FrameExtras extras);

    State state() const { return _state.load(std::memory_order_acquire); }

    /// That of the shown timeline. Null on the CPU back end.
    GpuBackend* gpu() const {
        return _kind == Kind::Cpu ? nullptr : static_cast<GpuBackend*>(&_player.timeline().backend());
    }

    // The update traversal.

    /// Moves its particles into that world's pools.
    void join(std::shared_ptr<World> world);
    World* world() const { return _world.get(); } ///< Null before the first update.

    const HostFrame* hostFrame() const { return _hasHostFrame ? &_hostFrame : nullptr; }
    bool hasSeen(const osg::FrameStamp& stamp) const {
        return _hasHostFrame && _hostFrame.number == stamp.getFrameNumber() &&
               _hostFrame.simulationTime == stamp.getSimulationTime();
    }

    /// Notes the frame and returns true, if it has finished and the clock has not gone back.
    bool staysFinished(const osg::FrameStamp& stamp);

    /// Does the same if it is idle and `scene` has not changed that, and records its path.
    bool staysIdle(const osg::FrameStamp& stamp);

    /// Has the frame's particles take part in the world's light.
    void joinLight(const osg::FrameStamp& stamp);

    /// Notes the frame, and leaves its steps to the world.
    void schedule(const osg::FrameStamp& stamp);

    /// For the world, in any thread: plays the frames that some instances of one effect have noted, all together.
    /// Returns the particles alive. With `leavesRebuilds`, an instance that needs one stays due, for playRebuilds().
    static std::size_t playFrames(Span<Instance* const> instances, bool leavesRebuilds = false);
    static std::size_t playRebuilds(Span<Instance* const> instances);

    bool isDue() const { return _isDue.load(std::memory_order_acquire); }
    World::Group* group() const { return _group.get(); }

    /// About how many particles a rebuild will have.
    std::size_t expectedParticles() const;

    /// The pixels across it in the view that last showed it largest, or 0 if none saw it in the last frame. One that
    /// has no particles to stand in counts as the largest.
    float sizeOnScreen() const {
        return timeline().backend().count() == 0 ? std::numeric_limits<float>::infinity() : _lastSize;
    }

    /// Any number of cull threads may call it.
    void noteSize(const osg::CullStack& view);

    // The host's calls.

    /// Takes the steps that an update has put off. With `ofAll`, the world takes every instance's.
    void takeDueSteps(bool ofAll = false) {
        if (_isDue.load(std::memory_order_acquire)) ofAll ? _world->run() : _world->runFor(*_group, _duePlace, *this);
    }

    /// Brings the player's time up to the last update, for a query. A sleeper stays behind.
    void catchUp();

    /// Brings the player up to date for a change that must not reach into the past, and has it play again.
    void wake();

    /// The player as it is, which may be behind the host's clock.
    Player& player() { return _player; }
    const Player& player() const { return _player; }
    const Timeline& timeline() const { return _player.timeline(); }
    MarkLog* marks() const { return _marks.get(); }
    Clock& clock() { return _clock; }
    const Clock& clock() const { return _clock; }

    /// Call after the host has moved the player's time. With `forgetsStartTime`, a start time is forgotten. Returns
    /// true if the bounds have changed.
    bool followPlayer(bool forgetsStartTime);

    /// Shows those particles from the host, in the emitters that are compiled for them.
    void supply(const Supplies& supplies);

    // Results. Only one thread at a time may call those that are not const.

    const InstanceBounds& bounds() const { return _bounds; }

    /// Whether the bounds have changed since this was last asked.
    bool takeBoundsChange() { return _haveBoundsChanged && std::exchange(_haveBoundsChanged, false); }

    /// The published frame, or null. It must not be read while isFrameStale().
    const Frame* frame() const { return _frame.get(); }

    /// Whether the timeline has moved since the frame was filled, so that its blocks may have been recycled.
    bool isFrameStale() const { return _isFrameStale.load(std::memory_order_acquire); }

    /// Makes the frame show the timeline's time, and returns it. A sleeper catches up first.
    const Frame& refreshFrame();

    /// How many instances of its effect play in this frame. Call after the update traversal.
    std::uint32_t crowd() const { return std::max(_group->crowd, 1U); }

    DrawReports::Report drawReport() const {
        return _world ? _world->frames()->reports.of(id()) : DrawReports::Report();
    }

    SceneInputs scene;

    /// Whether a camera has seen it since its last update. Cull threads hold their node's mutex while they set it.
    bool wasSeen = true;

private:
    enum class Kind : std::uint8_t { Cpu, Gpu, SampledGpu };

    /// The timeline's back end, or the GPU's sample, or null.
    CpuBackend* cpuOf(Timeline& timeline) const;

    std::uint64_t id() const { return reinterpret_cast<std::uintptr_t>(this); }
    void noteBackend(const Materials& materials);
    void leaveLight();
    bool showAgain();
    void withdrawFrame();
    void noteFrame(const osg::FrameStamp& stamp);
    double tickClock();
    void timeMarks(double time);
    bool maySleep() const;
    void place();
    bool planFrame();
    void leaveRest();
    static void takeSteps(Span<Instance* const> instances);
    static void publishFrames(Span<Instance* const> instances, bool endsUpdate);
    void endFrame();
    static std::size_t endFrames(Span<Instance* const> instances);

    std::atomic<State> _state{State::Starting}; ///< One cull thread may wake it while another reads this.
    std::atomic<bool> _isDue{false};
    std::atomic<bool> _isFrameStale{false};
    bool _hasHostFrame = false;
    bool _isClockBehind = false; ///< Whether it has noted frames since it finished, and not told the clock.
    bool _haveBoundsChanged = true;
    bool _isBeforeStart = false;
    Kind _kind = Kind::Cpu;
    std::atomic<float> _size{0.0F}; ///< On the screen, in the culls since the last update.
    float _lastSize = 0.0F;
    std::uint32_t _particleCount = 0; ///< Those on the CPU after the last update.
    HostFrame _hostFrame;
    std::shared_ptr<World> _world;
    std::shared_ptr<World::Group> _group;
    std::size_t _duePlace = 0;
    std::unique_ptr<Frame> _frame;
    InstanceBounds _bounds;

    std::shared_ptr<SceneLight> _light;  ///< It is held from an update until its frame is filled.
    InstanceLight* _nextLight = nullptr; ///< Its place in that.
    InstanceLight* _ownLight = nullptr;  ///< Its place in its frame's light.

    std::unique_ptr<FrameExtras> _extras; ///< Null if there are none.
    double _wakeTime = 0.0;               ///< The effect's time at the last update, while it is asleep.
    std::uint64_t _stepsBefore = 0;       ///< Player::stepsTaken() at the start of the frame.
    Clock _clock;
    JumpDetector _jumps;
    std::unique_ptr<Player> _ownedPlayer; ///< It lies apart, so that what traversals read is dense.
    Player& _player = *_ownedPlayer;
    std::unique_ptr<MarkLog> _marks; ///< Null unless its effect leaves marks.
};

/// Whether the scene's conditions or placement differ from the player's in a way that affects the particles.
bool surroundingsDiffer(const Player& player, const Instance::SceneInputs& scene);

} // namespace osgParticleLesson
