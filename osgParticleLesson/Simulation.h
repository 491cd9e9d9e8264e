#pragma once

#include <osgParticleLesson/Effect.h>

#include <osg/Matrixd>
#include <osg/Node>
#include <osg/observer_ptr>

#include <algorithm>
#include <cstdint>
#include <functional>

namespace osg {
class AnimationPath;
}

namespace osgParticleLesson {

class WindField;
class PlayerOwner;

/// A copy of one living particle.
struct Particle {
    unsigned int emitter = 0; ///< The index of its emitter in Effect::expandLinks().
    std::uint64_t id = 0;     ///< Unique within the emitter and the spawn. Spawns differ by a hash.
    osg::Vec3d position;      ///< Metres, in the emitter's space: the node's coordinates or the world's.
    osg::Vec3f velocity;      ///< Metres a second, in the same space.
    float age = 0.0F;         ///< Seconds.
    float life = 0.0F;        ///< The age at which it dies.
    float size = 0.0F;        ///< Its width as drawn, in metres.
    osg::Vec4f color;         ///< As drawn, not premultiplied.
};

/// A particle's impact on a collider. Lying or sliding on one is not an impact.
struct Hit {
    unsigned int emitter = 0; ///< The index of the particle's emitter in Effect::expandLinks().
    std::uint64_t id = 0;     ///< The particle's id.
    double time = 0.0;        ///< Seconds from the effect's start.
    osg::Vec3d position;      ///< In the emitter's space.
    osg::Vec3f normal;        ///< Of unit length, towards the particle.
    unsigned int module = 0;  ///< The index of the collider among the emitter's modules.
    std::string collider{};   ///< That module's name. For a MeshCollider that has none, it is the name of its node.

    /// The nodes from the scenery's root, or from a MeshCollider's node, down to the drawable that was struck. It is
    /// empty for other colliders, and for a Simulation that is in no scene.
    std::vector<osg::observer_ptr<osg::Node>> path{};

    /// Whether that node, or anything below it, was struck.
    bool struck(const osg::Node& node) const {
        return std::any_of(path.begin(), path.end(), [&](const auto& each) { return each.get() == &node; });
    }
};

/// How one emitter is doing.
struct EmitterStatus {
    std::size_t count = 0;    ///< Particles alive at the last step, or a node's marks that show.
    bool dropsBirths = false; ///< Whether it has had no room for a birth within the last second.
    bool isInWorld = false;   ///< Whether its particles are in world space, by its `space` or by a module.
};

/// Where and how spawn() plays an effect once.
struct SpawnPoint {
    osg::Vec3d position;                      ///< In the node's coordinates.
    osg::Vec3f normal{0.0F, 0.0F, 1.0F};      ///< The effect's Z axis is turned to this direction.
    osg::Vec3f velocity{};                    ///< Added to each particle's velocity. It is in the node's coordinates.
    osg::Vec4f color{1.0F, 1.0F, 1.0F, 1.0F}; ///< Multiplies each particle's colour.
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

    /// What is wrong with the effect and with the colliders that it names, and whether births have been dropped for
    /// lack of memory.
    Diagnostics getDiagnostics() const;

    /// Replaces the effect's seed, and starts again.
    void setSeed(std::uint32_t seed);
    std::uint32_t getSeed() const; ///< The seed in use.

    /// @name Steering
    /// @{

    /// Sets a parameter from the next step on, held within its range. Returns false for an unknown name or NaN.
    bool setParameter(const std::string& name, double value);
    /// Returns no value for an unknown name. One component is named as in `tint.r`.
    std::optional<double> getParameter(const std::string& name) const;

    /// Sets all three components of a vector parameter. For an unknown name or NaN it sets none, and returns false.
    bool setVectorParameter(const std::string& name, const osg::Vec3d& value);
    /// Returns no value unless the effect has a vector parameter of that name.
    std::optional<osg::Vec3d> getVectorParameter(const std::string& name) const;

    /// Sets all four components of a colour parameter. For an unknown name or NaN it sets none, and returns false.
    bool setColorParameter(const std::string& name, const osg::Vec4f& value);
    /// Returns no value unless the effect has a colour parameter of that name.
    std::optional<osg::Vec4f> getColorParameter(const std::string& name) const;

    /// Runs the modules of that action at the start of the next step. Returns false for an unknown name.
    bool trigger(const std::string& action);

    /// Plays the effect once at that point, from the start of the next step, with its own capacity and random numbers.
    /// Returns false if a number is not finite. The first call compiles the effect again.
    bool spawn(const SpawnPoint& point);

    /// While this is on, the effect plays only where spawn() puts it, and finishes only once it is stopped.
    void setSpawnsOnly(bool only);
    bool getSpawnsOnly() const; ///< False by default.

    /// Ends all births now, and lets the living particles die out. Going back to before the stop undoes it.
    void stop();
    /// Lets births go on after stop().
    void resume();
    /// Whether births are stopped at the present time.
    bool isStopped() const;

    /// Whether no particle is alive and none can come. An effect with a burst on an action finishes only once it is
    /// stopped.
    bool isFinished() const;

    /// @}
    /// @name Surroundings
    /// @{

    /// Where the emitters are in the world at the time of the next advanceTo() or seek(). On the way there they
    /// move in a straight line. A matrix that is singular or not finite is ignored.
    void setPlacement(const osg::Matrixd& localToWorld);
    osg::Matrixd getPlacement() const; ///< The last one that was accepted.

    /// Makes the way to the next placement a jump, on which nothing is born.
    void teleport();

    /// The air's velocity in metres a second, which Drag modules feel. One that is not finite is ignored.
    void setWind(const osg::Vec3d& wind);
    osg::Vec3d getWind() const; ///< The last one that was accepted.

    /// Adds the field's wind, as the field is now, on flat ground. Its times count from the effect's start. Null takes
    /// it away.
    void setWindField(const WindField* field);

    /// Gives the triangles below `geometry` to the MeshCollider modules of that name; null takes them away. The matrix
    /// stands in for the node's own transform too. Call it again to move them, or after dirtying their arrays.
    void setCollider(const std::string& name, const osg::Node* geometry, const osg::Matrixd& localToWorld = {});
    /// Whether it has triangles of that name. It keeps a copy of them, and not their node.
    bool hasCollider(const std::string& name) const;

    /// @}
    /// @name Time
    /// Times are in seconds from the effect's start.
    /// @{

    /// Takes every fixed step up to `time`. Its cost grows with the time gained, so use seek() for a long way. Going
    /// back plays the recorded inputs again if they are still kept, and is otherwise a seek.
    void advanceTo(double time);

    /// Goes to any time, and replays as little as it can. It uses the present parameters and placement for the whole
    /// past, unless a history has been asked for or supplied.
    void seek(double time);

    double getTime() const; ///< The time that was last reached.

    /// Whether the particles are those that a run from the start would give. It is false after a seek too far to
    /// replay, after going back or on without inputs that mattered, and while a node catches up with its viewer's
    /// clock.
    bool isExact() const;

    /// @}
    /// @name Replay and joining late
    /// See docs/simulators.md.
    /// @{

    /// How many seconds the time can go back exactly. It can always go back by 60. With any length above 0, seek()
    /// follows the recorded inputs too.
    void setHistoryLength(double seconds);
    /// The length that was set, in seconds. It is 0 by default.
    double getHistoryLength() const;

    /// Takes the place of setPlacement() for all times, past ones too. An empty function ends that.
    void setPlacementFunction(PlacementFunction function);
    PlacementFunction getPlacementFunction() const; ///< Empty if none is set.

    /// As setParameter(), at `time`. If that time has passed, the next advance plays it again.
    bool setParameterAt(double time, const std::string& name, double value);
    /// As trigger(), at `time`. If that time has passed, the next advance plays it again.
    bool triggerAt(double time, const std::string& action);
    /// As spawn(), at `time`. If that time has passed, the next advance plays it again.
    bool spawnAt(double time, const SpawnPoint& point);
    /// As setWind(), at `time`. It holds until the wind is next changed, here or in the scene.
    void setWindAt(double time, const osg::Vec3d& wind);
    /// As stop(), at `time`. If that time has passed, the next advance plays it again.
    void stopAt(double time);
    /// As resume(), at `time`. If that time has passed, the next advance plays it again.
    void resumeAt(double time);

    /// @}
    /// @name Results
    /// @{

    /// Particles alive at the last step.
    std::size_t getCount() const;

    /// One status for each of the effect's emitters.
    std::vector<EmitterStatus> getEmitterStatuses() const;

    /// Births since the start.
    std::uint64_t getBornCount() const;

    /// Hits since the start, or since where the last seek began to replay.
    std::uint64_t getHitCount() const;

    /// Whether getHits() lists the hits.
    void setKeepsHits(bool keeps);
    bool getKeepsHits() const; ///< False by default.

    /// The first hit of each particle in each step of the last advanceTo(), by step, emitter and id. A seek gives none.
    /// The list is valid until the next step.
    const std::vector<Hit>& getHits() const;

    /// A digest of the particles at the last step, the same for any thread count, processor and storage order.
    std::uint64_t getHash() const;

    /// Copies the particles at the last step, by emitter and then by id. It is meant for tools and tests.
    std::vector<Particle> getParticles() const;

    /// @}
    /// @name Cost
    /// @{

    /// Caps the threads that all simulations use, the caller's included; 0 means one per core. Results never
    /// depend on it. Call it while no simulation is stepping.
    static void setMaxThreads(unsigned int threads);
    static unsigned int getMaxThreads(); ///< The cap in force, which is never 0.

    /// Caps the bytes that the particles take. Each counts three times, trail included: once for itself, once for the
    /// frame that is being drawn, and once for its upload. Births beyond the cap are dropped, as they are when memory
    /// runs out, and getDiagnostics() then has a warning.
    void setMemoryLimit(std::size_t bytes);
    std::size_t getMemoryLimit() const; ///< 1 GiB by default.

    /// @}

private:
    friend class PlayerOwner;

    explicit Simulation(std::unique_ptr<PlayerOwner>& owner);

    std::unique_ptr<PlayerOwner> _owner;
};

} // namespace osgParticleLesson
