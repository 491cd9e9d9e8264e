#pragma once

#include <osgParticleLesson/EmitterConfig.h>

#include <functional>
#include <memory>
#include <string_view>

namespace osgParticleLesson {

struct EmitterContext;
class Recorder;
class Spawner;

/// All that is known about one type of module. Each file in modules/ makes one.
struct ModuleType : ModuleInfo {
    /// When an update module acts within a step. A render module acts in `Place` before those that do not.
    enum class Phase { BeforeMotion, Obstacle, AfterMotion, Trigger, Death, Place };

    /// What sets a trigger module off: each particle in its kernel, or the emitter as a whole.
    enum class Cause { None, Particle, Time, Count, Pool };

    /// What a module may set outright.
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

    /// Records the kernel. It is empty for spawn modules.
    std::function<void(Recorder&)> record;

    /// Changes how the whole emitter is compiled. It may be null, as may the next three.
    void (*configure)(const Module&, EmitterContext&) = nullptr;

    /// These record what it adds once a particle has its place at birth, and after each step.
    void (*recordBirth)(Recorder&) = nullptr;
    void (*recordAfterStep)(Recorder&) = nullptr;

    /// Records what a module of another stage adds to the render kernel.
    void (*recordRender)(Recorder&) = nullptr;
    /// Records what it adds there once the render modules have had their say.
    void (*recordAfterRender)(Recorder&) = nullptr;

    /// Spawn modules only.
    std::unique_ptr<Spawner> (*createSpawner)(const Module&, const std::vector<Parameter>&) = nullptr;
    /// Why a valid module may not do what its user expects, or nothing. It may be null.
    std::string (*doubt)(const Module&, const EmitterConfig&) = nullptr;
    /// Whether the module changes how its emitter is compiled, so that no trigger can switch it. Null if it never does.
    bool (*isFixed)(const Module&, const EmitterConfig&) = nullptr;

    /// These tell whether a later module makes it useless. One whose `combine` is not `replace` replaces nothing.
    Quantity sets = Quantity::None;
    Quantity reads = Quantity::None;

    bool isRegion = false; ///< Whether it acts at some place in the emitter's space, as a collider or a kill zone does.
    Phase phase = Phase::BeforeMotion;
    Cause cause = Cause::None;
    bool dependsOnView = false; ///< Of a render module that must not reach the simulation.

    /// Adds the properties that all modules of the stage have, and limits how the others may vary.
    ModuleType(const char* typeName, Stage typeStage, const char* typeHelp, std::vector<PropertyInfo> own,
               std::function<void(Recorder&)> recordKernel = {});
};

/// By stage and then by name. Types live as long as the program, and any thread may ask for them.
std::vector<const ModuleType*> moduleTypes();

/// False if its name is taken.
bool addModuleType(ModuleType type);

inline const ModuleType& typeOf(const Module& module) { return *static_cast<const ModuleType*>(module.getInfo()); }

/// Null for an unknown name.
const ModuleType* findModuleType(std::string_view name);

/// The build generates this from the list of files in modules/.
std::vector<ModuleType> describeBuiltInModules();

} // namespace osgParticleLesson
