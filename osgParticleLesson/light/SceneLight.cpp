#include "light/SceneLight.h"

namespace osgParticleLesson {

NodeLight& SceneLight::addNode() {
    if (_count == _nodes.size()) _nodes.emplace_back();
    _hasTree.store(false, std::memory_order_relaxed);
    NodeLight& node = _nodes[_count++];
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
        _tree.unsorted.insert(_tree.unsorted.end(), _nodes[index].lamps.begin(), _nodes[index].lamps.end());
    _tree.build();
    _hasTree.store(true, std::memory_order_release);
    return _tree;
}

} // namespace osgParticleLesson
