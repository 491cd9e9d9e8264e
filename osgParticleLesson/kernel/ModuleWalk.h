#pragma once

#include "kernel/Recorder.h"
#include "model/Registry.h"

namespace osgParticleLesson {

/// Enters each module that takes part, in order, and visits its type.
template <typename Visit> void forEachModule(Recorder& recorder, Visit visit) {
    const EmitterConfig::Modules& modules = recorder.emitter.config.getModules();
    for (std::size_t index = 0; index < modules.size(); ++index) {
        if (!modules[index]->get("enabled").toFlag()) continue;
        recorder.enter(index);
        visit(*static_cast<const ModuleType*>(modules[index]->getInfo()));
    }
}

} // namespace osgParticleLesson
