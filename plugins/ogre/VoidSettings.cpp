#include "ogre/System.h"

#include <algorithm>

namespace osgParticleLesson::importers {
namespace {

bool isOn(const osg::ref_ptr<Module>& module) { return module->get("enabled").toFlag(); }

bool isSwitched(const Effect& effect, const Module& module) {
    for (const osg::ref_ptr<EmitterConfig>& emitter : effect.getEmitters())
        for (const osg::ref_ptr<Module>& trigger : emitter->getModules())
            if (!module.getName().empty() &&
                ("," + trigger->get("target").text + ",").find("," + module.getName() + ",") != std::string::npos)
                return true;
    return false;
}

/// Disables all but the last module of those types. Removing them would change the random numbers.
void keepLastOf(const Effect& effect, const EmitterConfig& emitter, const char* types) {
    bool isReplaced = false;
    for (auto module = emitter.getModules().rbegin(); module != emitter.getModules().rend(); ++module) {
        if (!isAmong((*module)->getType(), types) || !isOn(*module) || isSwitched(effect, **module)) continue;
        if (isReplaced) (*module)->set("enabled", false);
        isReplaced = true;
    }
}

} // namespace

void dropVoidSettings(const Effect& effect) {
    for (const osg::ref_ptr<EmitterConfig>& emitter : effect.getEmitters()) {
        for (const char* types : {"Billboards Ribbon Trails Meshes", "Flipbook", "Size"})
            keepLastOf(effect, *emitter, types);
        const EmitterConfig::Modules& modules = emitter->getModules();
        const auto isStrip = [](const osg::ref_ptr<Module>& module) {
            return isOn(module) && isAmong(module->getType(), "Ribbon Trails");
        };
        if (std::none_of(modules.begin(), modules.end(), isStrip)) continue;
        for (const osg::ref_ptr<Module>& module : modules) {
            if (module->getType() == "Size") module->set("height", 0.0);
            if (module->getType() == "Spin") module->set("enabled", false);
        }
    }
}

} // namespace osgParticleLesson::importers
