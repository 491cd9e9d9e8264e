#pragma once

#include "kernel/EmitterContext.h"
#include "kernel/Obstacle.h"

#include <deque>

namespace osgParticleLesson {

/// The frame of a particle's emitter, or of its spawn, at the start and the end of a step, in the emitter's space.
struct Placement {
    Vec3 anchor; ///< The point from which the origins are measured.
    Vec3 startOrigin, endOrigin;
    Axes start, end, inverse;
};

struct Passage;

/// The name of the attribute that holds one of a particle's own values.
inline std::string valueAttribute(const std::string& name) { return "value " + name; }

/// One particle as a module's kernel sees it, with the module's own properties as symbolic values.
/// Init modules work in the emitter's coordinates; the others in the emitter's space, local or world.
class Recorder {
public:
    /// What update modules ask of the step's motion, which is integrated once for all of them.
    struct Motion {
        Vec3 acceleration;
        Float drag;          ///< Per second.
        Float quadraticDrag; ///< Per metre.
        Vec3 wind;
        Float hostWind;   ///< The share of the host's wind that is added to `wind`.
        Float pace = 1.0; ///< Distance moved per unit of velocity and time.
        bool euler = false;
        bool forcesFirst = false;
    };

    /// What render modules ask for; see the `drawn` output slots.
    struct Drawing {
        Vec3 offset;
        Vec3 axis{0.0, 0.0, 1.0};
        Vec3 up{0.0, 1.0, 0.0};
        Float aspect = 1.0;
        Float stretch;
        Float turn;
        Float pivotX, pivotY;
        Float leastPixels, mostPixels = 1e9;
        Float cell, nextCell, cellBlend;
        Float glow;
        Float lit;
        Float temperature, absorption = -1.0;
        Float thickness, steepest; ///< Of a mark. The second is in radians.
        Float facing;
        Float columns = 1.0, rows = 1.0;
        Vec3 unwrapped; ///< The position before a Wrap module has moved it near the eye.
        Vec3 trailHead;
        Float along;
        Float age;
    };

    /// Starts from the stored attributes.
    explicit Recorder(EmitterContext& context);

    /// Makes the emitter's module with this index current, for property reads and random numbers.
    void enter(std::size_t moduleIndex);
    std::size_t moduleIndex() const { return _moduleIndex; }

    /// Predication: what `record` does takes effect only for the particles for which the condition holds.
    void when(Boolean condition, const std::function<void()>& record);

    /// Whether the module is on for every particle at all times. Only then may it change the emitter's Look outright.
    bool isAlwaysOn() const { return known(isOn).value_or(false); }

    const Value& value(const char* property) const;
    Float number(const char* property);
    Vec3 vector(const char* property);
    Rgba color(const char* property);
    bool chosen(const char* property, const char* choice) const { return value(property).text == choice; }

    /// A module may have one mesh property.
    std::shared_ptr<const Mesh> mesh(const char* property, Mesh::Need need = Mesh::Need::Triangles);

    /// An input that `compute` works out once per step. `compute` gets a seed that differs for each call within a
    /// module, and must return a number from 0 to 1.
    Float computed(const ComputedInput& compute);

    /// An Obstacle with the sweep and carry of the scene collider with that name. A module may have at most one.
    Obstacle sceneCollider(const std::string& name);

    /// An attribute that starts at `initial`, and is stored if a kernel changes it.
    Float& ownAttribute(const std::string& name, float initial);

    /// Like ownAttribute(), but private to the current module.
    Float& moduleAttribute(const std::string& name, float initial) {
        return ownAttribute(name + std::to_string(_moduleIndex), initial);
    }

    /// An attribute that starts at 0, and on which only the look depends.
    Float& drawingAttribute(const std::string& name);

    /// One of the values that the emitter's scope has.
    Float& ownValue(const std::string& name);

    /// The attribute with that name, or null if no module has declared it.
    Float* findAttribute(const std::string& name);

    /// A random number from 0 up to 1. Each call gives a new one, which stays the same throughout a particle's life.
    Float random();
    /// As random(), but new at every step.
    Float randomThisStep();
    /// The distance from the centre of a uniformly random point in a unit ball of that many dimensions.
    Float randomRadius(int dimensions);
    /// A random unit vector, uniform over all directions.
    Vec3 randomDirection();

    Vec3 position() const { return vectorAt(attribute::Position); }
    void setPosition(const Vec3& position) { setVectorAt(attribute::Position, position); }
    Vec3 velocity() const { return vectorAt(attribute::Velocity); }
    void setVelocity(const Vec3& velocity) { setVectorAt(attribute::Velocity, velocity); }
    Rgba particleColor() const;
    void setParticleColor(const Rgba& color);
    Float& life() { return attributes[attribute::Life]; }
    Float& size() { return attributes[attribute::Size]; }

    /// The particle's birth index, or its refill index, modulo 2^24.
    Float serial() const;
    /// How many times a Refill has reborn this particle.
    Float generation() const;

    /// Whether the emitter's coordinates may differ from those of its space.
    bool hasPlacement() const { return emitter.world || emitter.variant.spawns; }
    Placement placement() const;

    /// One of the `spawned` vectors.
    Vec3 ofSpawn(int first) const { return vectorAt(attribute::FirstOwn + first); }

    /// The transforms to the emitter's space from the emitter's axes, and from the upright ones.
    Axes emitterAxes() const;
    Axes uprightAxes() const;
    /// The emitter's axes, turned by the least angle that puts Z along the normal that a collision has passed on.
    Axes turnedAxes() const;
    /// The emitter's field `origin`, from which modules measure positions.
    Vec3 origin();
    /// The particle's position in the emitter's coordinates.
    Vec3 positionInEmitter();
    /// From the eye to the particle as it is drawn. Only render modules have an eye.
    Vec3 fromEye() const;

    /// Transforms a vector from the emitter's space (local or world) to the emitter's coordinates.
    Vec3 toEmitter(const Vec3& vector) const;

    Vec3 vectorAt(int first) const { return {attributes[first], attributes[first + 1], attributes[first + 2]}; }
    void setVectorAt(int first, const Vec3& vector);
    static Vec3 inputVector(int first);
    static Axes inputAxes(int first);

    EmitterContext& emitter;
    std::deque<Float> attributes;
    Float time; ///< Seconds since the emitter's `start`, or since its spawn, or its spawn did.
    Float age;  ///< Seconds.
    Float dt;   ///< Seconds of this step for which the particle has lived.
    Motion motion;
    std::vector<Obstacle> obstacles;
    Float inheritedShare; ///< The share of the emitter's velocity that a birth takes.
    Drawing drawing;
    bool isAtBirth = false;     ///< Whether init modules are running, at birth or in an action.
    bool isAtEye = false;       ///< Whether a render module has moved it into the world round the eye.
    bool isForBounds = false;   ///< Whether the render kernel is only for interval analysis of the bound.
    Boolean isOn = true;        ///< The condition of when().
    Passage* passage = nullptr; ///< The step that has just been taken. It is null unless triggers are being recorded.
    Boolean dies;

    /// While a child's init modules run, the anchor and the position of its parent's event.
    std::optional<std::pair<Vec3, Vec3>> birthplace;

private:
    Boolean isSpawned() const { return attributes[attribute::FirstOwn + spawned::Time] >= 0.0; }
    std::vector<Float*> changeables();
    Uint draw(std::uint32_t number) const;
    const Module& module() const { return *emitter.config.getModules()[_moduleIndex]; }
    Float component(const Configurable& object, const char* property, std::size_t index);

    Uint _idLow;
    Uint _idHigh;
    std::size_t _moduleIndex = 0;
    std::uint32_t _draws = 0;
};

} // namespace osgParticleLesson
