#include "osgparticle/Conversion.h"

#include <algorithm>

namespace osgParticleLesson::importers {

Module* Conversion::add(const std::string& type, const Settings& settings) {
    Module* const module = config.addModule(type);
    if (const std::string outOfRange = setWithinRange(*module, settings); !outOfRange.empty())
        warn("its " + type + " is approximated: " + outOfRange);
    return module;
}

void Conversion::set(const Settings& settings) {
    if (const std::string outOfRange = setWithinRange(config, settings); !outOfRange.empty()) warn(outOfRange);
}

void Conversion::warn(const std::string& message) {
    if (std::find(warnings.begin(), warnings.end(), message) == warnings.end()) warnings.push_back(message);
}

void Conversion::schedule(std::size_t first, const osgParticle::ParticleProcessor& processor, const std::string& name) {
    const EmitterConfig::Modules modules = config.getModules();
    const double begin = processor.getStartTime();
    if (first == modules.size() || (processor.isEndless() && begin <= 0.0)) return;

    for (std::size_t index = first; index < modules.size(); ++index) {
        modules[index]->setName(name);
        modules[index]->set("enabled", false);
    }
    const double reset = std::max(processor.getResetTime(), 0.0);
    const double end =
        std::min(processor.isEndless() ? endless : begin + processor.getLifeTime(), reset > 0.0 ? reset : endless);
    if (end < endless) add("OnTime", {{"seconds", end}, {"interval", reset}, {"do", "disable"}, {"target", name}});
    if (begin < end)
        add("OnTime", {{"seconds", std::max(begin, 0.0)}, {"interval", reset}, {"do", "enable"}, {"target", name}});
}

} // namespace osgParticleLesson::importers
