#include "model/EmitterStep.h"

#include "base/Text.h"
#include "model/Conflicts.h"
#include "model/Registry.h"

#include <algorithm>
#include <cmath>

namespace osgParticleLesson {
namespace {

bool isTrigger(const osg::ref_ptr<Module>& module) { return typeOf(*module).cause != ModuleType::Cause::None; }

bool hasTriggers(const osg::ref_ptr<EmitterConfig>& emitter) {
    return std::any_of(emitter->getModules().begin(), emitter->getModules().end(), isTrigger);
}

bool needsEveryStep(const Module& module) {
    const ModuleType& type = typeOf(module);
    const bool changesLivingParticles = type.stage == ModuleInfo::Stage::Init && !module.get("action").text.empty();
    return type.needsEveryStep || changesLivingParticles || type.cause != ModuleType::Cause::None ||
           (type.stage == ModuleInfo::Stage::Update && type.isRegion) || type.phase == ModuleType::Phase::Obstacle;
}

} // namespace

EmitterStep::EmitterStep(const Effect& effect, const EmitterConfig& emitter) {
    const double own = effect.get("step").toNumber();
    const double wanted = emitter.get("step").toNumber() / own;
    if (wanted == 0.0 || leavesMarks(emitter)) return;
    multiple = std::max(static_cast<int>(std::lround(wanted)), 1);

    // Files give a step such as 1/15 s to a few digits.
    constexpr double tolerance = 0.02;
    if (std::abs(wanted / multiple - 1.0) > tolerance)
        warning = "it is not a multiple of the effect's step, so " + std::to_string(multiple) + " of those are taken";

    // A trigger may turn on a module that is disabled.
    const bool canSwitch = std::any_of(effect.getEmitters().begin(), effect.getEmitters().end(), hasTriggers);
    for (const osg::ref_ptr<Module>& module : emitter.getModules()) {
        if (multiple == 1 || !(canSwitch || module->get("enabled").toFlag()) || !needsEveryStep(*module)) continue;
        multiple = 1;
        warning = "the effect's step is taken, because " + module->getType() + " needs that";
    }
}

} // namespace osgParticleLesson
