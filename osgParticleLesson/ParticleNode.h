#pragma once

#include <osgParticleLesson/Simulation.h>

#include <osg/GraphicsContext>
#include <osg/Group>

#include <functional>

namespace osgParticleLesson {

class Playback;

/// A running effect in a scene: add it anywhere, and it plays from the first frame in which it is updated.
/// Call its functions between frames, or in the event or update traversal. It comes with a ParticleUpdateCallback,
/// so attach callbacks of your own with addUpdateCallback(): setUpdateCallback() would stop it. Its first children
/// are its drawables, whose number follows the effect. Remove only children of your own, by pointer.
class OSGPARTICLELESSON_EXPORT ParticleNode : public osg::Group {
public:
    /// Where the particles are simulated; see docs/gpu.md.
    enum class Backend {
        Cpu,
        Gpu, ///< If the effect or the driver cannot, getDiagnostics() has an error that says why.
        Auto ///< The CPU, until a frame has shown that a real graphics card can, and for small effects.
    };

    using FinishedCallback = std::function<void(ParticleNode&)>;

    explicit ParticleNode(Effect* effect = nullptr);

    /// The copy has the same settings and starts from the beginning. It shares the effect unless `copyop` has
    /// DEEP_COPY_OBJECTS.
    ParticleNode(const ParticleNode& other, const osg::CopyOp& copyop = osg::CopyOp::SHALLOW_COPY);
    META_Node(osgParticleLesson, ParticleNode);

    /// It holds a reference, and null shows nothing. The node keeps its time, its seed and the parameters set on it.
    /// Later edits to the effect show at the next update. Either is a seek, which forgets trails, and the actions of
    /// over a second ago.
    void setEffect(Effect* effect);
    Effect* getEffect();
    const Effect* getEffect() const;

    /// What is wrong with the effect or its images and, once the node has been updated, with its colliders. With an
    /// error, the node shows nothing.
    Diagnostics getDiagnostics() const;

    /// The node keeps its time, and seeks there on the other back end.
    void setBackend(Backend backend);
    Backend getBackend() const;
    bool isOnGpu() const;

    /// On the GPU, waits for the last update's particles and copies them to getSimulation(), where they stay until the
    /// next step. It is slow, and meant for tools and tests. No other thread may have the context current, and none has
    /// afterwards. False if there is nothing to read. On the CPU it does nothing, and is true.
    bool readBack(osg::GraphicsContext& context);

    /// For counts, hashes and particles. On the GPU, counts are upper bounds and there are no particles, but for
    /// readBack().
    const Simulation& getSimulation() const;

    /// Replaces the effect's seed for this node, and any that it has from its place, and starts it again.
    void setSeed(std::uint32_t seed);

    /// These act on this node alone; see Simulation.
    bool setParameter(const std::string& name, double value);
    std::optional<double> getParameter(const std::string& name) const;
    bool setVectorParameter(const std::string& name, const osg::Vec3d& value);
    bool setColorParameter(const std::string& name, const osg::Vec4f& value);
    bool trigger(const std::string& action);
    bool spawn(const SpawnPoint& point);
    void setSpawnsOnly(bool only);
    bool getSpawnsOnly() const;

    /// How far back the clock can go exactly; see Simulation.
    void setHistoryLength(double seconds);
    double getHistoryLength() const;

    /// The host's own record of the past, in the effect's time; see Simulation and setStartTime(). The function is
    /// called only in the update traversal and in calls to this node. None of these is saved.
    void setPlacementFunction(PlacementFunction function);
    bool setParameterAt(double time, const std::string& name, double value);
    bool triggerAt(double time, const std::string& action);
    bool spawnAt(double time, const SpawnPoint& point);
    void stopAt(double time);
    void resumeAt(double time);

    /// Under a budget, it counts as this many times as large on the screen. Negative and non-finite values are ignored.
    void setPriority(double priority);
    double getPriority() const;

    /// See Simulation. On the GPU, all the emitters' capacities must fit in it. It is not saved.
    void setMemoryLimit(std::size_t bytes);
    std::size_t getMemoryLimit() const;

    /// While this is on, getSimulation().getHits() has the hits of the last update.
    void setKeepsHits(bool keeps);

    /// A MeshCollider module finds the first node of its name in the scene by itself, and follows that node's
    /// transforms. This gives it another node, without keeping that alive, or makes it read changed geometry again.
    /// It is not saved. Null goes back to the search.
    void setCollider(const std::string& name, osg::Node* geometry);

    /// Goes to `time`, in seconds from the effect's start. The next frame shows that moment.
    void seek(double time);

    /// Plays `seconds` on, with everything that has happened so far, even while paused. The next frame shows that
    /// moment. Going back is a seek.
    void advance(double seconds);

    /// A paused node shows the moment at which it was paused.
    void setPaused(bool paused);
    bool isPaused() const;

    /// Seconds of the effect for each second of simulation time. Negative and non-finite values are ignored.
    void setSpeed(double speed);
    double getSpeed() const;

    /// Ties the effect's time 0 to that simulation time, so that it shows the same in every process that has that
    /// clock. Before then it shows nothing. seek(), advance() and no value untie it.
    void setStartTime(std::optional<double> simulationTime);
    std::optional<double> getStartTime() const;

    /// Declares that the node's next change of place is a jump: nothing is born on the way, or inherits its speed.
    void teleport();

    /// Ends all births, and lets the living die out; see Simulation.
    void stop();
    void resume();
    bool isFinished() const;

    /// Called each time that the effect finishes, where it may change anything below the scene's root: in an
    /// osgViewer just after the scene's update traversal, and elsewhere at the start of the next. It is not saved.
    void setFinishedCallback(FinishedCallback callback);

    /// Whether it then leaves all its parents.
    void setRemovesItself(bool removes);
    bool getRemovesItself() const;

    /// Whether it may take no steps while no camera sees it. It catches up when one does; until then getSimulation() is
    /// behind.
    void setSleepsWhileUnseen(bool sleeps);
    bool getSleepsWhileUnseen() const;

    void releaseGLObjects(osg::State* state = nullptr) const override;
    void traverse(osg::NodeVisitor& visitor) override;
    osg::BoundingSphere computeBound() const override;

protected:
    ~ParticleNode() override;

private:
    friend class Playback;

    std::unique_ptr<Playback> _playback;
};

} // namespace osgParticleLesson
