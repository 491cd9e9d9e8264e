#include "light/SceneLight.h"

namespace osgParticleLesson {

InstanceLight& SceneLight::addInstance() {
    if (_count == _instances.size()) _instances.emplace_back();
    _hasTree.store(false, std::memory_order_relaxed);
    InstanceLight& node = _instances[_count++];
    node.frame.store(nullptr, std::memory_order_relaxed);
    node.lamps.clear();
    return node;
}

const LampTree& SceneLight::lamps() const {
    if (_hasTree.load(std::memory_order_acquire)) return _tree;
    const std::lock_guard lock(_mutex);
    if (_hasTree.load(std::memory_order_relaxed)) return _tree;
    _tree.unsorted.clear();
    for (std::size_t index = 0; index < _count; ++index)
        _tree.unsorted.insert(_tree.unsorted.end(), _instances[index].lamps.begin(), _instances[index].lamps.end());
    _tree.build();
    _hasTree.store(true, std::memory_order_release);
    return _tree;
}

} // namespace osgParticleLesson
