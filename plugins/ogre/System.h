#pragma once

#include "ogre/Dynamic.h"
#include "ogre/Materials.h"

#include <osgParticleLesson/ParticleNode.h>

namespace osgParticleLesson::importers {

/// The language of a script's system. One translation serves all three, because they have most things in common.

enum class Dialect {
    Ogre,
    Universe,
    Flat ///< Particle Universe's keywords with no technique, and Ogre's affectors.
};

/// An emitter, an affector or an observer.
struct Component {
    Fields fields;
    std::string type; ///< The type, in lower case.
    std::string name; ///< The name in the script, which may be empty.
    std::string id;   ///< The unique name that the component's modules get.
    bool isEnabled = true;
    bool isTemplate = false; ///< Whether only its emitted copies act.
};

/// Returns the name of the module that permanently applies the single colour of a Colour affector.
inline std::string nameForOneUse(const Component& affector) { return affector.id + " once"; }

/// An Ogre system or a technique: particles with one quota and one look.
struct Pool {
    Component own;
    std::optional<Fields> rendererBlock;
    std::deque<Component> emitters, affectors, observers;
    osg::Vec3d position;

    Fields& renderer() { return rendererBlock ? *rendererBlock : own.fields; }
};

/// One emitter of the resulting effect. An emitter of the script gives one stream for each origin that its particles
/// have.
struct Stream {
    enum class Origin {
        Own,
        Carried, ///< Copies of the emitter, which move as particles, emit them.
        Placed   ///< A trigger emits them at another particle.
    };

    Pool& pool;
    Component& source;
    Origin origin;
    osg::ref_ptr<EmitterConfig> config;
    std::string carries; ///< What the particles stand for, such as "emitter"; empty if they are visible.
    double demand = 0.0; ///< About how many particles would be alive with no quota.
    Scalar life = 1.0, speed = 1.0, mass = 1.0, width = 1.0, height = 1.0, depth = 1.0;
};

/// The state of the translation of one system of a script into an effect.
struct System {
    /// Converts a point or a vector from the script's Y up to Z up.
    static osg::Vec3d upright(const osg::Vec3d& vector) { return {vector.x(), -vector.z(), vector.y()}; }
    /// Applies the system's scale to a point or a vector of the script, and converts it to Z up.
    osg::Vec3d scaled(const osg::Vec3d& vector) const { return upright(osg::componentMultiply(vector, scale)); }
    bool isOgre() const { return dialect == Dialect::Ogre; }

    Dynamic dynamic(Component& component, std::string_view keywords, double otherwise) const {
        return {component.fields, keywords, otherwise, report};
    }
    /// Adds a module for the component, which gets a warning for any value that is out of range. Returns null, and adds
    /// nothing, for a render module of invisible particles.
    Module* add(Stream& stream, const Component& component, const std::string& type, const Settings& settings) const;
    /// As add(), but the module gets the component's id and enabled state, so that observers can switch it.
    Module* addSwitched(Stream& stream, const Component& component, const std::string& type,
                        const Settings& settings) const;
    /// Returns the emitter's stream for that origin. The first call makes it, with all its modules except births and
    /// observers.
    Stream& streamOf(Pool& pool, Component& emitter, Stream::Origin origin);
    /// Finds a component by name, looking in `nearest` first. Both pointers are null if there is none.
    std::pair<Pool*, Component*> find(std::deque<Component> Pool::*kind, const std::string& name, Pool& nearest);
    std::string uniqueName(const std::string& wanted);

    Report& report;
    FileFinder& finder;
    Materials& materials;
    Dialect dialect = Dialect::Ogre;
    double step = 1.0 / 60.0;
    osg::Vec3d scale{1.0, 1.0, 1.0};
    double pace = 1.0;
    bool isLocal = false;
    std::deque<Pool> pools{};
    std::deque<Stream> streams{};
    std::set<std::string> names{};
};

/// Translates one system into a node. `block` comes from Script::resolve(). Throws Refusal.
osg::ref_ptr<ParticleNode> translateSystem(const Statement& block, FileFinder& finder, Materials& materials,
                                           Report& report);

// The following functions are the steps of translateSystem().

void addStart(System& system, Stream& stream);
void addShape(System& system, Stream& stream);
/// Adds the stream's spawn module or, if `carrier` is not null, a trigger in the carrier that emits into the stream.
void addBirths(System& system, Stream& stream, Stream* carrier);
void addAffectors(System& system, Stream& stream);
/// These two return false for a type of affector that they do not handle.
bool addForce(System& system, Stream& stream, Component& affector);
bool addLookAffector(System& system, Stream& stream, Component& affector);
void addRendererAndAffectors(System& system, Stream& stream);
void addParticleObservers(System& system, Stream& stream);
void addPoolObservers(System& system, Pool& pool);
/// Reads an emitter's attribute that may be a random range or a curve. The defaults differ between the two languages.
Scalar drawnValue(System& system, Component& emitter, const std::string& keyword, double inOgre, double inUniverse);
/// Returns the affector's `affect_specialisation`, which says how its strength changes with a particle's age.
std::string specialisationOf(Fields& affector);

/// Returns the pool's quota for one kind of particle, which `carries` names as in a Stream.
double quotaOf(System& system, Pool& pool, const std::string& carries);

/// Returns the rows and the columns of the texture sheet, as settings of a Flipbook.
Settings sheetOf(System& system, Pool& pool);
/// Returns the path of a model that osgDB can read in place of `mesh_name`. If there is none, it warns and returns a
/// built-in shape.
std::string findMesh(System& system, Fields& fields);

/// Disables the modules and the values that later ones override, so that the saved effect loads with no warnings about
/// them.
void dropVoidSettings(const Effect& effect);

} // namespace osgParticleLesson::importers
