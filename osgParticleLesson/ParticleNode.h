#pragma once

#include <osgParticleLesson/Simulation.h>

#include <osg/GraphicsContext>
#include <osg/Group>

namespace osgParticleLesson {

class ColliderFinder;
class FrameQueue;
class GpuBound;
class ParticleDrawable;

/// A running effect in a scene: add it anywhere, and it plays from the first frame in which it is updated.
/// Call its functions between frames, or in the event or update traversal. It comes with a ParticleUpdateCallback,
/// so attach callbacks of your own with addUpdateCallback().
class OSGPARTICLELESSON_EXPORT ParticleNode : public osg::Group {
public:
    /// Where the particles are simulated; see docs/gpu.md.
    enum class Backend {
        Cpu,
        Gpu, ///< If the effect or the driver cannot, getDiagnostics() has an error that says why.
        Auto ///< The CPU, until a frame has shown that a real graphics card can.
    };

    explicit ParticleNode(Effect* effect = nullptr);
    /// The copy has the same settings and starts from the beginning. It shares the effect unless `copyop` has
    /// DEEP_COPY_OBJECTS.
    ParticleNode(const ParticleNode& other, const osg::CopyOp& copyop = osg::CopyOp::SHALLOW_COPY);
    META_Node(osgParticleLesson, ParticleNode);

    /// The node keeps its time, its seed and the parameters set on it. Later edits to the effect show at the next
    /// update.
    void setEffect(Effect* effect);
    Effect* getEffect() { return _effect.get(); }
    const Effect* getEffect() const { return _effect.get(); }

    /// What is wrong with the effect or its images and, once the node has been updated, with its colliders. With an
    /// error, the node shows nothing.
    Diagnostics getDiagnostics() const;

    /// The node keeps its time, and seeks there on the other back end.
    void setBackend(Backend backend);
    Backend getBackend() const { return _backend; }
    bool isOnGpu() const;

    /// On the GPU, waits for the last update's particles and copies them to getSimulation(), where they stay until the
    /// next step. It is slow, and meant for tools and tests. No other thread may have the context current, and none has
    /// afterwards. False if there is nothing to read. On the CPU it does nothing, and is true.
    bool readBack(osg::GraphicsContext& context);

    /// For counts, hashes and particles. On the GPU, counts are upper bounds and there are no particles, but for
    /// readBack().
    const Simulation& getSimulation() const { return _simulation; }

    /// These act on this node alone; see Simulation.
    void setSeed(std::uint32_t seed);
    bool setParameter(const std::string& name, double value) { return _simulation.setParameter(name, value); }
    std::optional<double> getParameter(const std::string& name) const { return _simulation.getParameter(name); }
    bool trigger(const std::string& action) { return _simulation.trigger(action); }

    /// While this is on, getSimulation().getHits() has the hits of the last update.
    void setKeepHits(bool keep) { _simulation.setKeepHits(keep); }

    /// A MeshCollider module finds the first node of its name in the scene by itself, and follows that node's
    /// transforms. This gives it another node, without keeping that alive, or makes it read changed geometry again.
    /// It is not saved. Null goes back to the search.
    void setCollider(const std::string& name, osg::Node* geometry);

    /// Goes to `time`, in seconds from the effect's start. The next frame shows that moment.
    void seek(double time);

    /// Plays `seconds` on, with everything that has happened so far, even while paused. The next frame shows that
    /// moment.
    void advance(double seconds);

    void setPaused(bool paused);
    bool isPaused() const { return _paused; }

    /// Seconds of the effect for each second of simulation time. Negative and non-finite values are ignored.
    void setSpeed(double speed);
    double getSpeed() const { return _speed; }

    /// Brings the node to the visitor's simulation time and place, once per frame. ParticleUpdateCallback calls it.
    void update(const osg::NodeVisitor& visitor);

protected:
    ~ParticleNode() override;

private:
    void followEffect();
    bool wantsGpu(const Program& program);
    bool needsPass() const;
    void rebuildDrawables();
    void updateBounds();
    void holdClock();

    osg::ref_ptr<Effect> _effect;
    Simulation _simulation;
    std::unique_ptr<ColliderFinder> _colliders; ///< Null until one is needed.
    std::shared_ptr<FrameQueue> _frames;
    std::vector<osg::ref_ptr<ParticleDrawable>> _drawables;
    const struct Estimate* _estimate = nullptr;
    std::uint64_t _checkedRevision = 0;
    std::optional<unsigned int> _frameNumber;
    double _hostTime = 0.0;                ///< The simulation time of the last update.
    std::optional<double> _hostTimeAtBase; ///< When the effect was at `_baseTime`; unset until the next update.
    double _baseTime = 0.0;
    double _speed = 1.0;
    Backend _backend = Backend::Cpu;
    std::optional<bool> _driverIsFit; ///< For Auto; unset until a frame has told.
    std::string _gpuRefusal;          ///< Of the effect, whatever the driver.
    std::unique_ptr<GpuBound> _gpuBound;
    bool _paused = false;
    bool _isUntried = true; ///< Whether the program has yet to be updated in a scene.
};

} // namespace osgParticleLesson
