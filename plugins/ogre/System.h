#pragma once

#include "ogre/Dynamic.h"
#include "ogre/Materials.h"

#include <osgParticleLesson/ParticleNode.h>

namespace osgParticleLesson::importers {

/// One system of a script on its way to an effect. Ogre and Particle Universe share most of it.

enum class Dialect {
    Ogre,
    Universe,
    Flat ///< Particle Universe's words with no technique, and Ogre's affectors.
};

/// An emitter, an affector or an observer.
struct Component {
    Fields fields;
    std::string type; ///< In lower case.
    std::string name; ///< As the script has it.
    std::string id;   ///< The name of our modules for it, which no other has.
    bool isEnabled = true;
    bool isTemplate = false; ///< Whether only its emitted copies act.
};

/// Of the module that sets a Colour affector's only colour for good.
inline std::string nameForOneUse(const Component& affector) { return affector.id + " once"; }

/// An Ogre system or a technique: particles with one quota and one look.
struct Pool {
    Component own;
    std::optional<Fields> rendererBlock;
    std::deque<Component> emitters, affectors, observers;
    osg::Vec3d position;

    Fields& renderer() { return rendererBlock ? *rendererBlock : own.fields; }
};

/// One of our emitters: the particles that one of the script's gives in one way.
struct Stream {
    enum class Origin {
        Own,
        Carried, ///< By copies of the emitter that move as particles do.
        Placed   ///< At another particle.
    };

    Pool& pool;
    Component& source;
    Origin origin;
    osg::ref_ptr<EmitterConfig> config;
    std::string carries; ///< "emitter", "technique" and so on; empty for visible particles.
    double demand = 0.0; ///< About how many would be alive with no quota.
    Scalar life = 1.0, speed = 1.0, mass = 1.0, width = 1.0, height = 1.0, depth = 1.0;
};

struct System {
    /// A point or a vector of the script, with Z up.
    static osg::Vec3d upright(const osg::Vec3d& vector) { return {vector.x(), -vector.z(), vector.y()}; }
    /// The same, under the system's scale.
    osg::Vec3d scaled(const osg::Vec3d& vector) const { return upright(osg::componentMultiply(vector, scale)); }
    bool isOgre() const { return dialect == Dialect::Ogre; }

    Dynamic dynamic(Component& component, std::string_view keywords, double otherwise) const {
        return {component.fields, keywords, otherwise, report};
    }
    /// Adds a module that stands for the component, and warns there of what is out of range.
    Module* add(Stream& stream, const Component& component, const std::string& type, const Settings& settings) const;
    /// The same, with the component's name and switch, so that observers can turn it on and off.
    Module* addSwitched(Stream& stream, const Component& component, const std::string& type,
                        const Settings& settings) const;
    /// Made, with all its modules but triggers for observers, when it is first asked for.
    Stream& streamOf(Pool& pool, Component& emitter, Stream::Origin origin);
    /// Looks in `nearest` first. Both are null if there is none.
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

/// `block` is resolved. Throws Refusal.
osg::ref_ptr<ParticleNode> translateSystem(const Statement& block, FileFinder& finder, Materials& materials,
                                           Report& report);

/// The parts of that.
void addStart(System& system, Stream& stream);
void addShape(System& system, Stream& stream);
/// Its own spawn module, or a trigger in `carrier` if that is not null.
void addBirths(System& system, Stream& stream, Stream* carrier);
void addAffectors(System& system, Stream& stream);
/// These give false for a type that is not theirs.
bool addForce(System& system, Stream& stream, Component& affector);
bool addLookAffector(System& system, Stream& stream, Component& affector);
void addRendererAndAffectors(System& system, Stream& stream);
void addParticleObservers(System& system, Stream& stream);
void addPoolObservers(System& system, Pool& pool);
/// Reads an emitter's attribute that may be a random range or a curve. The defaults differ between the two languages.
Scalar drawnValue(System& system, Component& emitter, const std::string& keyword, double inOgre, double inUniverse);
/// How an affector's strength goes with age.
std::string specialisationOf(Fields& affector);

/// `carries` is as in a Stream.
double quotaOf(System& system, Pool& pool, const std::string& carries);

/// The size of the texture sheet, as settings of a Flipbook.
Settings sheetOf(System& system, Pool& pool);
/// A model that osgDB can read in place of the `mesh_name`, or else a built-in shape after a warning.
std::string findMesh(System& system, Fields& fields);

/// Takes out of use what the translation has set and then replaced, so that a saved effect gets no warning for it.
void dropVoidSettings(const Effect& effect);

} // namespace osgParticleLesson::importers
