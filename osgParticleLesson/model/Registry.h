#pragma once

#include <osgParticleLesson/EmitterConfig.h>

#include <memory>
#include <string_view>

namespace osgParticleLesson {

class Recorder;
class Spawner;

/// All that is known about one type of module. Each file in modules/ makes one.
struct ModuleType : ModuleInfo {
    /// When an update module acts within a step.
    enum class Phase { BeforeMotion, Obstacle, AfterMotion };

    /// Records the kernel. Null for spawn modules.
    void (*record)(Recorder&) = nullptr;
    /// Records what a module of another stage adds to the render kernel. It may be null.
    void (*recordRender)(Recorder&) = nullptr;
    /// Spawn modules only.
    std::unique_ptr<Spawner> (*createSpawner)(const Module&, const std::vector<Parameter>&) = nullptr;
    /// Why a valid module may not do what its user expects, or nothing. It may be null.
    std::string (*doubt)(const Module&, const EmitterConfig&) = nullptr;
    Phase phase = Phase::BeforeMotion;

    /// Adds the properties that all modules of the stage have, and limits how the others may vary.
    ModuleType(const char* typeName, Stage typeStage, const char* typeHelp, std::vector<PropertyInfo> own,
               void (*recordKernel)(Recorder&) = nullptr);
};

/// By stage and then by name.
const std::vector<ModuleType>& moduleTypes();

/// Null for an unknown name.
const ModuleType* findModuleType(std::string_view name);

/// The build generates this from the list of files in modules/.
std::vector<ModuleType> describeBuiltInModules();

} // namespace osgParticleLesson
