#pragma once

#include <osgParticleLesson/EmitterConfig.h>

#include <functional>
#include <memory>
#include <string_view>

namespace osgParticleLesson {

struct EmitterContext;
class Outliner;
class Recorder;
class BirthSource;

/// All that is known about one type of module. Each file in modules/ makes one.
struct ModuleType : ModuleInfo {
    /// When an update module acts within a step. Render modules in the `Place` phase act before the other render
    /// modules.
    enum class Phase { BeforeMotion, Obstacle, AfterMotion, Trigger, Death, Place };

    /// What fires a trigger module: each particle, in its kernel, or the emitter as a whole.
    enum class Cause { None, Particle, Time, Count, Pool };

    /// What a module may overwrite.
    enum class Quantity {
        None,
        Position,
        Velocity,
        Life,
        Size,
        Color,
        Primitive,
        Cells,
        Glow,
        Wrapping,
        Thinning,
        Temperature
    };

    /// Records the module's kernel code. It is empty for Spawn-stage modules.
    std::function<void(Recorder&)> record;

    /// Changes how the whole emitter is compiled. It may be null, as may the recording hooks below.
    void (*configure)(const Module&, EmitterContext&) = nullptr;

    /// These record the module's work after a particle has been placed at birth, and after each step.
    void (*recordBirth)(Recorder&) = nullptr;
    void (*recordAfterStep)(Recorder&) = nullptr;

    /// Record what a module of another stage adds to a step's forces, and to the render kernel.
    void (*recordForces)(Recorder&) = nullptr;
    void (*recordRender)(Recorder&) = nullptr;
    /// Records what the module adds to the render kernel after all render modules have run.
    void (*recordAfterRender)(Recorder&) = nullptr;

    /// Builds the module's BirthSource. It is null for all but Spawn-stage modules.
    std::unique_ptr<BirthSource> (*createBirthSource)(const Module&, const std::vector<Parameter>&) = nullptr;
    /// Returns a warning if a valid module may not do what its user expects, or else empty text. It may be null.
    std::string (*findWarning)(const Module&, const EmitterConfig&) = nullptr;
    /// Like findWarning(), for what the emitter cannot do with the module.
    std::string (*findError)(const Module&, const EmitterConfig&) = nullptr;
    /// Whether the module changes how its emitter is compiled, so that no trigger can switch it. Null if it never does.
    bool (*isFixed)(const Module&, const EmitterConfig&) = nullptr;

    /// Draws what an editor shows of it besides its centre and its axis. It may be null.
    void (*outline)(Outliner&) = nullptr;

    /// What the module overwrites, and what it reads. Validation uses them to find a module whose result a later one
    /// replaces. A module whose `combine` is not `replace` overwrites nothing.
    Quantity sets = Quantity::None;
    Quantity reads = Quantity::None;

    bool setsValue = false; ///< Whether its field `to` becomes the particle's own value that its field `value` names.
    bool isRegion = false; ///< Whether it acts at some place in the emitter's space, as a collider or a kill zone does.
    bool needsEveryStep =
        false; ///< Whether it keeps its emitter from taking long steps, as regions and triggers do too.
    Phase phase = Phase::BeforeMotion;
    Cause cause = Cause::None;
    /// Whether a render module's result differs between views, so that the simulation must not use it.
    bool dependsOnView = false;

    /// Adds the properties that all modules of the stage have, and limits how the others may vary.
    ModuleType(const char* typeName, Stage typeStage, const char* typeHelp, std::vector<PropertyInfo> own,
               std::function<void(Recorder&)> recordKernel = {});
};

/// All module types, sorted by stage and then by name. They live as long as the program, and any thread may ask for
/// them.
std::vector<const ModuleType*> moduleTypes();

/// Registers a type. Returns false if its name is taken.
bool addModuleType(ModuleType type);

inline const ModuleType& typeOf(const Module& module) { return *static_cast<const ModuleType*>(module.getInfo()); }

/// Null for an unknown name.
const ModuleType* findModuleType(std::string_view name);

/// The build generates this from the list of files in modules/.
std::vector<ModuleType> describeBuiltInModules();

} // namespace osgParticleLesson
