#pragma once

#include <osgParticleLesson/Simulation.h>
#include <osgParticleLesson/SuppliedParticle.h>

#include <osg/GraphicsContext>
#include <osg/Group>

#include <functional>

namespace osgParticleLesson {

class NodeHandle;

/// A running effect in a scene. Add it anywhere, and it plays from the first frame in which it is updated.
///
/// Call its functions between frames, or in the event or update traversal.
///
/// Below several parents it plays one *instance* for each path from the root, with its own place, start and seed.
/// Commands reach all instances, and getters show the first; see docs/embedding.md.
///
/// Its first children are its drawables, whose number follows the effect. Remove only children of your own, by pointer.
class OSGPARTICLELESSON_EXPORT ParticleNode : public osg::Group {
public:
    /// Where the particles are simulated; see docs/gpu.md.
    enum class Backend {
        Cpu, ///< On the processor's cores.
        Gpu, ///< On the graphics card. If the effect or the driver cannot do that, getDiagnostics() says why.
        Auto ///< On the GPU for a large effect, once a frame has shown a real graphics card. Otherwise on the CPU.
    };

    /// See setFinishedCallback().
    using FinishedCallback = std::function<void(ParticleNode&)>;

    /// Plays `effect`, as setEffect() describes.
    explicit ParticleNode(Effect* effect = nullptr);

    /// The copy has the same settings and starts from the beginning. It shares the effect unless `copyop` has
    /// DEEP_COPY_OBJECTS.
    ParticleNode(const ParticleNode& other, const osg::CopyOp& copyop = osg::CopyOp::SHALLOW_COPY);

    /// @cond
    META_Object(osgParticleLesson, ParticleNode);
    void accept(osg::NodeVisitor& visitor) override;
    /// @endcond

    /// @name What it plays
    /// @{

    /// The node holds a reference to the effect, and null shows nothing. It keeps its time, its seed and the parameters
    /// set on it. Later edits to the effect show at the next update. A new or edited effect is played again up to the
    /// present, which forgets trails, and the actions of over a second ago.
    void setEffect(Effect* effect);
    Effect* getEffect();             ///< Null if it has none.
    const Effect* getEffect() const; ///< Null if it has none.

    /// What is wrong with the effect or its images and, once the node has been updated, with its colliders. With an
    /// error, the node shows nothing.
    Diagnostics getDiagnostics() const;

    /// Replaces the effect's seed for this node, and any seed that it has from its place. The effect starts again.
    /// The first instance gets just this seed, and the others derive theirs from it.
    void setSeed(std::uint32_t seed);
    std::uint32_t getSeed() const; ///< The seed in use, wherever it came from.

    /// For counts, hashes and particles. On the GPU, counts are upper bounds, and there are particles only after
    /// readBack().
    const Simulation& getSimulation() const;

    /// @}
    /// @name Steering
    /// These act on this node alone, and not on others that share its effect.
    /// @{

    /// @copydoc Simulation::setParameter
    bool setParameter(const std::string& name, double value);
    /// @copydoc Simulation::getParameter
    std::optional<double> getParameter(const std::string& name) const;
    /// @copydoc Simulation::setVectorParameter
    bool setVectorParameter(const std::string& name, const osg::Vec3d& value);
    /// @copydoc Simulation::getVectorParameter
    std::optional<osg::Vec3d> getVectorParameter(const std::string& name) const;
    /// @copydoc Simulation::setColorParameter
    bool setColorParameter(const std::string& name, const osg::Vec4f& value);
    /// @copydoc Simulation::getColorParameter
    std::optional<osg::Vec4f> getColorParameter(const std::string& name) const;
    /// @copydoc Simulation::trigger
    bool trigger(const std::string& action);
    /// @copydoc Simulation::spawn
    bool spawn(const SpawnPoint& point);
    /// @copydoc Simulation::setSpawnsOnly
    void setSpawnsOnly(bool only);
    bool getSpawnsOnly() const; ///< False by default.

    /// Gives the first emitter of that name these particles, in place of its own from now on. They stay until they are
    /// replaced, move with the node, and are drawn by the emitter's render modules; see docs/supplied-particles.md. The
    /// first call for an emitter compiles the effect again.
    ///
    /// It returns false and changes nothing for an unknown name, for an emitter that has Mark or Wrap or is fed by a
    /// trigger, for a number that is not finite or a negative size, and for more than the memory limit allows.
    bool setParticles(const std::string& emitter, const std::vector<SuppliedParticle>& particles);

    /// The same, for that time of the effect. The node keeps the two sets that were given last, and between their times
    /// interpolates the particles that share an id. Outside them it shows the nearer, and is not exact.
    bool setParticlesAt(double time, const std::string& emitter, const std::vector<SuppliedParticle>& particles);

    /// Declares that the node's next change of place is a jump. Nothing is born on the way, or inherits its speed.
    /// A jump that no vehicle could make needs no declaring; see docs/embedding.md.
    void teleport();

    /// @}
    /// @name Time
    /// @{

    /// Goes to `time`, in seconds from the effect's start. The next frame shows that moment.
    void seek(double time);

    /// Plays `seconds` on, with everything that has happened so far, even while paused. The next frame shows that
    /// moment. Going back is a seek.
    void advance(double seconds);

    /// A paused node shows the moment at which it was paused.
    void setPaused(bool paused);
    bool isPaused() const; ///< False by default.

    /// Seconds of the effect for each second of simulation time. Negative and non-finite values are ignored.
    void setSpeed(double speed);
    double getSpeed() const; ///< 1 by default.

    /// Ties the effect's time 0 to that simulation time, so that it shows the same in every process that has that
    /// clock. Before then it shows nothing. To untie it, give no value, or call seek() or advance().
    void setStartTime(std::optional<double> simulationTime);
    std::optional<double> getStartTime() const; ///< No value while it is not tied.

    /// @}
    /// @name Replay and joining late
    /// Times are in seconds from the effect's start; see setStartTime(). What the host supplies here is not saved.
    /// @{

    /// @copydoc Simulation::setHistoryLength
    void setHistoryLength(double seconds);
    /// @copydoc Simulation::getHistoryLength
    double getHistoryLength() const;

    /// Gives the node's place at all times, in place of the transforms above it. An empty function ends that. The
    /// function is called only in the update traversal and in calls to this node, which then has one instance.
    void setPlacementFunction(PlacementFunction function);
    PlacementFunction getPlacementFunction() const; ///< Empty if none is set.

    /// @copydoc Simulation::setParameterAt
    bool setParameterAt(double time, const std::string& name, double value);
    /// @copydoc Simulation::triggerAt
    bool triggerAt(double time, const std::string& action);
    /// @copydoc Simulation::spawnAt
    bool spawnAt(double time, const SpawnPoint& point);
    /// @copydoc Simulation::setWindAt
    void setWindAt(double time, const osg::Vec3d& wind);
    /// @copydoc Simulation::stopAt
    void stopAt(double time);
    /// @copydoc Simulation::resumeAt
    void resumeAt(double time);

    /// @}
    /// @name Ending
    /// @{

    /// @copydoc Simulation::stop
    void stop();
    /// @copydoc Simulation::resume
    void resume();
    /// @copydoc Simulation::isStopped
    bool isStopped() const;
    /// Whether every instance has finished; see Simulation::isFinished().
    bool isFinished() const;

    /// The callback runs each time that the effect finishes, and may change anything below the scene's root. In an
    /// osgViewer it runs just after the scene's update traversal, and elsewhere at the start of the next. It is not
    /// saved.
    void setFinishedCallback(FinishedCallback callback);
    FinishedCallback getFinishedCallback() const; ///< Empty if none is set.

    /// Whether the node leaves all its parents when the effect finishes. With a history, it stays until that has
    /// run out too.
    void setRemovesItself(bool removes);
    bool getRemovesItself() const; ///< False by default.

    /// @}
    /// @name Collision
    /// @{

    /// Gives the MeshCollider modules of that name this geometry, without keeping it alive. Without this call, such a
    /// module finds the first node of its name in the scene, and null goes back to that. Either way it follows the
    /// geometry's transforms. Call it again after changing the geometry, which it marks as setScenery() does.
    void setCollider(const std::string& name, osg::Node* geometry);

    /// The node that was given or found for that name. Null if there is none yet, or it has gone.
    osg::ref_ptr<osg::Node> getCollider(const std::string& name) const;

    /// While this is on, getSimulation().getHits() has the hits of the last update.
    void setKeepsHits(bool keeps);
    bool getKeepsHits() const; ///< False by default.

    /// @}
    /// @name Cost
    /// @{

    /// The node keeps its time, and seeks there on the other back end.
    void setBackend(Backend backend);
    Backend getBackend() const; ///< The one that was asked for.
    bool isOnGpu() const;       ///< Whether the GPU is the one in use.

    /// Waits for the GPU's particles of the last update, and copies them to getSimulation(), where they stay until the
    /// next step. It is slow, and meant for tools and tests. No other thread may have the context current, and none has
    /// afterwards. Returns false if there is nothing to read. On the CPU it does nothing, and returns true.
    bool readBack(osg::GraphicsContext& context);

    /// Under a budget, the node counts as this many times as large on the screen. Negative and non-finite values are
    /// ignored.
    void setPriority(double priority);
    double getPriority() const; ///< 1 by default.

    /// As Simulation::setMemoryLimit(). On the GPU, all the emitters' capacities must fit in it.
    void setMemoryLimit(std::size_t bytes);
    std::size_t getMemoryLimit() const; ///< In bytes.

    /// Whether the node may take no steps while no camera sees it. It catches up when one does. Until then
    /// getSimulation() is behind.
    void setSleepsWhileUnseen(bool sleeps);
    bool getSleepsWhileUnseen() const; ///< False by default.

    /// @}

    /// @cond
    void releaseGLObjects(osg::State* state = nullptr) const override;
    void traverse(osg::NodeVisitor& visitor) override;
    osg::BoundingSphere computeBound() const override;
    /// @endcond

protected:
    ~ParticleNode() override;

private:
    friend class NodeHandle;

    std::unique_ptr<NodeHandle> _handle;
};

} // namespace osgParticleLesson
