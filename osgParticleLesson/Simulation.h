#pragma once

#include <osgParticleLesson/Effect.h>

#include <osg/Matrixd>

#include <functional>

namespace osg {
class AnimationPath;
}

namespace osgParticleLesson {

class Timeline;

/// A copy of one living particle.
struct Particle {
    unsigned int emitter = 0; ///< Its index in the effect.
    std::uint64_t id = 0;     ///< Unique within the emitter.
    osg::Vec3d position;      ///< Metres, in the emitter's space: the node's coordinates or the world's.
    osg::Vec3f velocity;      ///< Metres a second, in the same space.
    float age = 0.0F;         ///< Seconds.
    float life = 0.0F;        ///< The age at which it dies.
    float size = 0.0F;        ///< Its width as drawn, in metres.
    osg::Vec4f color;         ///< As drawn, not premultiplied.
};

/// A particle's impact on a collider. Lying or sliding on one is not an impact.
struct Hit {
    unsigned int emitter = 0;
    std::uint64_t id = 0; ///< The particle's.
    double time = 0.0;    ///< Seconds from the effect's start.
    osg::Vec3d position;  ///< In the emitter's space.
    osg::Vec3f normal;    ///< Of unit length, towards the particle.
};

/// How one emitter is doing.
struct EmitterStatus {
    std::size_t count = 0;    ///< Particles alive at the last step.
    bool dropsBirths = false; ///< Whether it has had no room for a birth within the last second.
};

/// Where and how spawn() plays an effect once.
struct SpawnPoint {
    osg::Vec3d position;                      ///< In the node's coordinates.
    osg::Vec3f normal{0.0F, 0.0F, 1.0F};      ///< The effect's Z turns to it.
    osg::Vec3f velocity{};                    ///< Added to its particles', in the node's coordinates.
    osg::Vec4f color{1.0F, 1.0F, 1.0F, 1.0F}; ///< Multiplies theirs.
};

/// The emitters' local-to-world matrix at a time in seconds from the effect's start. It must give the same for the same
/// time, and must not call the simulation or its node.
using PlacementFunction = std::function<osg::Matrixd(double time)>;

/// Follows the path, and holds a reference to it. `startTime` is the path's time at the effect's start.
OSGPARTICLELESSON_EXPORT PlacementFunction followPath(const osg::AnimationPath& path, double startTime = 0.0);

/// One running effect. It needs no viewer and no GL context. Use each from one thread at a time.
class OSGPARTICLELESSON_EXPORT Simulation {
public:
    /// Runs the effect as it is now; later edits do not reach it. Null, or an effect with errors, runs nothing.
    explicit Simulation(const Effect* effect);
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;
    ~Simulation();

    /// Caps the threads that all simulations use, the caller's included; 0 means one per core. Results never
    /// depend on it. Call it while no simulation is stepping.
    static void setMaxThreads(unsigned int threads);

    /// Caps the bytes that its particles take, at 1 GiB by default. Each counts three times, trail included: once
    /// for itself, once for the frame that is being drawn, and once for its upload. Further births are dropped, with a
    /// warning in getDiagnostics(), as they are when memory runs out.
    void setMemoryLimit(std::size_t bytes);
    std::size_t getMemoryLimit() const;

    /// What is wrong with the effect and with the colliders that it names, and whether births have been dropped for
    /// lack of memory.
    Diagnostics getDiagnostics() const;

    /// Replaces the effect's seed, and starts again.
    void setSeed(std::uint32_t seed);
    std::uint32_t getSeed() const;

    /// Takes effect from the next step, held within the parameter's range. False for an unknown name or NaN.
    bool setParameter(const std::string& name, double value);
    /// These set all the components of a vector or a colour parameter.
    bool setVectorParameter(const std::string& name, const osg::Vec3d& value);
    bool setColorParameter(const std::string& name, const osg::Vec4f& value);

    /// Nothing for an unknown name. A component is named as in `tint.r`.
    std::optional<double> getParameter(const std::string& name) const;

    /// Runs the modules of that action at the start of the next step. False for an unknown name.
    bool trigger(const std::string& action);

    /// Plays the effect once at that point, from the start of the next step, with its own capacity and random numbers.
    /// False if a number is not finite. The first call compiles the effect again.
    bool spawn(const SpawnPoint& point);

    /// Whether nothing plays at its own origin. It then finishes only once stopped.
    void setSpawnsOnly(bool only);
    bool getSpawnsOnly() const;

    /// How many seconds it can go back exactly, which is 1 at least. Above 0, seek() follows the record of inputs too.
    /// See docs/simulators.md.
    void setHistoryLength(double seconds);
    double getHistoryLength() const;

    /// Takes the place of setPlacement() for all times, past ones too. An empty function ends that.
    void setPlacementFunction(PlacementFunction function);

    /// These act at a time in seconds from the effect's start. If that has passed, the next advance plays it again.
    bool setParameterAt(double time, const std::string& name, double value);
    bool triggerAt(double time, const std::string& action);
    bool spawnAt(double time, const SpawnPoint& point);
    void stopAt(double time);
    void resumeAt(double time);

    /// Ends all births now, and lets the living die out. Going back to before the stop undoes it.
    void stop();

    /// Lets births go on after stop().
    void resume();
    bool isStopped() const;

    /// Whether no particle is alive and none can come. An effect with a burst on an action finishes only once stopped.
    bool isFinished() const;

    /// Where the emitters are in the world at the time of the next advanceTo() or seek(). On the way there they
    /// move in a straight line. A matrix that is singular or not finite is ignored.
    void setPlacement(const osg::Matrixd& localToWorld);

    /// Makes the way to the next placement a jump, on which nothing is born.
    void teleport();

    /// The air's velocity in metres a second, which Drag modules feel. One that is not finite is ignored.
    void setWind(const osg::Vec3d& wind);

    /// Gives the triangles below `geometry` to the MeshCollider modules of that name; null takes them away. The matrix
    /// stands in for the node's own transform too. Call it again to move them, or after dirtying their arrays.
    void setCollider(const std::string& name, const osg::Node* geometry, const osg::Matrixd& localToWorld = {});

    /// Takes every fixed step up to `time`, in seconds from the effect's start. An earlier time is played
    /// again with the inputs of that time, as far as they are kept, and is otherwise a seek.
    /// Its cost grows with the time gained, so use seek() for a long way.
    void advanceTo(double time);

    /// Goes to any time, replaying as little as it can with today's parameters and placement, unless a
    /// history has been asked for or supplied.
    void seek(double time);

    /// False after a seek too far to replay, after going back or on without inputs that mattered, and while a node is
    /// catching up with a jump of its viewer's clock.
    bool isExact() const;

    /// Seconds from the effect's start.
    double getTime() const;

    /// Particles alive at the last step.
    std::size_t getCount() const;
    /// One for each of the effect's emitters.
    std::vector<EmitterStatus> getEmitterStatuses() const;

    /// Births since the start.
    std::uint64_t getBornCount() const;

    /// Hits since the start, or since where the last seek began to replay.
    std::uint64_t getHitCount() const;

    /// Off by default. While it is on, getHits() has the first hit of each particle in each step of the last
    /// advanceTo(), by step, emitter and id. A seek gives none. The list is valid until the next step.
    void setKeepsHits(bool keeps);
    const std::vector<Hit>& getHits() const;

    /// A digest of the particles at the last step, the same for any thread count, processor and storage order.
    std::uint64_t getHash() const;

    /// Copies the particles at the last step, by emitter and then by id. It is meant for tools and tests.
    std::vector<Particle> getParticles() const;

private:
    friend class Timeline;

    std::unique_ptr<Timeline> _timeline;
};

} // namespace osgParticleLesson
