#pragma once

#include <osg/Node>
#include <osg/observer_ptr>

#include <map>
#include <memory>
#include <mutex>

namespace osgParticleLesson {

/// Associates objects of ours with the host's nodes. They are not user data, since they must not be saved or copied
/// with the nodes. Any thread may use it.
template <typename Item> class Attachments {
public:
    /// Never destroyed, because a node may be deleted during process exit.
    static Attachments& all() {
        static auto* const attachments = new Attachments;
        return *attachments;
    }

    std::shared_ptr<Item> find(const osg::Node& node) {
        const std::lock_guard lock(_mutex);
        const auto found = _items.find(&node);
        return found != _items.end() && found->second.first.valid() ? found->second.second : nullptr;
    }

    /// Calls `visit(node, item)` for each, which must not use the attachments.
    template <typename Visit> void forEach(const Visit& visit) {
        const std::lock_guard lock(_mutex);
        for (const auto& [address, entry] : _items)
            if (entry.first.valid()) visit(*address, *entry.second);
    }

    void set(const osg::Node& node, std::shared_ptr<Item> item) {
        const std::lock_guard lock(_mutex);
        for (auto entry = _items.begin(); entry != _items.end();)
            entry = entry->second.first.valid() ? std::next(entry) : _items.erase(entry);
        _items[&node] = {&node, std::move(item)};
    }

private:
    std::mutex _mutex;
    std::map<const osg::Node*, std::pair<osg::observer_ptr<const osg::Node>, std::shared_ptr<Item>>> _items;
};

} // namespace osgParticleLesson
