#include "settings/StateSetting.h"

#include <algorithm>
#include <map>
#include <mutex>

namespace osgParticleLesson::host {
namespace {

/// Format versions 1 and 2 keep text in a define, with @ for each line break. osgDB reads those with no call of ours,
/// so they are migrated where they are used. The result lasts for ever.
const std::string& migrateDefine(const std::string& define) {
    static std::mutex mutex;
    static auto& migrated = *new std::map<std::string, std::string>;
    const std::lock_guard lock(mutex);
    const auto [entry, isNew] = migrated.try_emplace(define, define);
    if (isNew) std::replace(entry->second.begin(), entry->second.end(), '@', '\n');
    return entry->second;
}

} // namespace

const std::string* findText(const osg::StateSet& stateSet, const std::string& name) {
    if (const auto* const own = dynamic_cast<const StateSetting*>(stateSet.getUniform(name))) return &own->text();
    const osg::StateSet::DefinePair* const define = stateSet.getDefinePair(name);
    return define && (define->second & osg::StateAttribute::ON) != 0 ? &migrateDefine(define->first) : nullptr;
}

} // namespace osgParticleLesson::host
