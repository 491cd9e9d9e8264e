#pragma once

#include <osgParticleLesson/Value.h>

#include <osg/Object>

#include <map>

namespace osgParticleLesson {

class Configurable;

/// Describes one property. Files, validation, editors and the reference manual all work from this.
struct PropertyInfo {
    /// What kind of value the property takes.
    enum class Type {
        Number,  ///< One number.
        Integer, ///< One whole number.
        Vector,  ///< X, Y and Z.
        Color,   ///< Red, green, blue and alpha, not premultiplied.
        Colors,  ///< One or more colours, four numbers each.
        Flag,    ///< `true` or `false`.
        Choice,  ///< One of `choices`.
        Text,    ///< Any text.
        File,    ///< A path, relative to the file that holds it.
        Mesh,    ///< A geometry, the path of a model, or `cube`, `sphere` or `cone`.
        Effect,  ///< The path of an effect's file, relative to the file that holds it.
        Numbers  ///< One to four numbers.
    };
    /// What a number may depend on. Each level allows those before it.
    enum class Variation {
        Fixed,      ///< Plain numbers only.
        Parameters, ///< Named parameters.
        Time,       ///< The time.
        Birth,      ///< Random numbers, the emitter's motion, and all of a particle but its age.
        Life,       ///< A particle's age and life.
        View        ///< Its distance from the eye, and its size in pixels.
    };

    /// Where an editor puts the property.
    enum class Prominence {
        Leading, ///< First, since it is edited most often.
        Usual,   ///< In its order.
        Rare     ///< Out of sight until it is asked for.
    };

    std::string name;                          ///< As files and Configurable::set() spell it.
    Type type = Type::Number;                  ///< The kind of value.
    Value defaultValue;                        ///< The value while none is set.
    double minimum = 0.0;                      ///< The least that each number may be.
    double maximum = 0.0;                      ///< The most that each number may be.
    std::string unit;                          ///< Such as `m/s`, or empty.
    std::string help;                          ///< What the property does, for an editor to show.
    std::vector<std::string> choices;          ///< The words that a Choice allows.
    Variation variation = Variation::Fixed;    ///< What its numbers may depend on.
    Prominence prominence = Prominence::Usual; ///< Where an editor puts it.

    /// Whether it does anything, given the object's other properties. Null if it always does.
    bool (*isRelevant)(const Configurable& object) = nullptr;
};

/// An object whose settings are named, described properties: a Module, an EmitterConfig or an Effect.
/// Any number of threads may read one. Change it only while none does, as in the update traversal.
class OSGPARTICLELESSON_EXPORT Configurable : public osg::Object {
public:
    /// Describes all the properties that the object has.
    virtual const std::vector<PropertyInfo>& getProperties() const = 0;

    /// Null if there is no such property. Descriptions live as long as the program.
    const PropertyInfo* findProperty(const std::string& name) const;

    /// Sets a property. It keeps any name and value, and Effect::validate() reports those that are wrong.
    void set(const std::string& name, Value value);

    /// The value that was set, or else the default. It is empty for an unknown name, and valid until the next set().
    const Value& get(const std::string& name) const;

    /// The values that differ from their defaults.
    const std::map<std::string, Value>& getValues() const { return _values; }

    /// Renames the object. That counts as an edit, because triggers find emitters and modules by their names.
    void setName(const std::string& name) override;
    using osg::Object::setName;

private:
    friend class Effect;
    friend class EmitterConfig;
    friend class Module;

    Configurable();
    Configurable(const Configurable& other, const osg::CopyOp& copyop);
    void modified();

    std::map<std::string, Value> _values;
};

} // namespace osgParticleLesson
