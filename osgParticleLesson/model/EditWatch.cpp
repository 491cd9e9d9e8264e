#include "model/EditWatch.h"

#include <set>

namespace osgParticleLesson {
namespace {

/// A module may be in any number of effects and does not know them, so the links are kept here.
struct Watches {
    std::mutex mutex;
    std::set<std::pair<const Configurable*, EditWatch*>> links;
};

/// Never destroyed, because effects may outlive this library's statics.
Watches& watches() {
    static auto* const all = new Watches;
    return *all;
}

} // namespace

EditWatch::EditWatch(const Effect& effect) : _watched{&effect} {
    for (const osg::ref_ptr<EmitterConfig>& emitter : effect.getEmitters()) {
        _watched.push_back(emitter.get());
        for (const osg::ref_ptr<Module>& module : emitter->getModules()) _watched.push_back(module.get());
    }
    const std::lock_guard lock(watches().mutex);
    for (const Configurable* object : _watched) watches().links.emplace(object, this);
}

EditWatch::~EditWatch() {
    const std::lock_guard lock(watches().mutex);
    for (const Configurable* object : _watched) watches().links.erase({object, this});
}

void EditWatch::notify(const Configurable& edited) {
    const std::lock_guard lock(watches().mutex);
    const auto& links = watches().links;
    for (auto link = links.lower_bound({&edited, nullptr}); link != links.end() && link->first == &edited; ++link)
        link->second->_hasSeenEdit.store(true, std::memory_order_relaxed);
}

} // namespace osgParticleLesson
