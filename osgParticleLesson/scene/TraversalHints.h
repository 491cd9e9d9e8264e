#pragma once

#include "base/Prefetch.h"

#include <osgParticleLesson/ParticleNode.h>

#include <osg/MatrixTransform>

namespace osgParticleLesson {

/// The addresses of the objects that OSG's traversals read on their way to one node and through it. Nodes come in much
/// the same order in each frame, so each prefetches those of a node shortly after it. The objects may have been
/// destroyed since, so the pointers are never dereferenced.
class TraversalHints {
public:
    TraversalHints() = default;

    /// `playback` is the node's own.
    TraversalHints(const osg::NodePath& path, const ParticleNode& node, const void* playback)
        : _node(&node), _playback(playback), _callback(node.getUpdateCallback()) {
        const osg::Group* const parent = path.size() > 1 ? path[path.size() - 2]->asGroup() : nullptr;
        if (!parent || parent->getNumChildren() == 0) return;
        _parent = parent;
        _parentsCallback = parent->getUpdateCallback();
        _siblings = childrenOf(*parent);
        _parents = node.getParents().data();
        _children = childrenOf(node);
    }

    void setDrawable(const void* drawable, const void* source) {
        _drawable = drawable;
        _source = source;
    }

    void prefetchForUpdate(std::size_t bytesOfPlayback) const {
        prefetchLines(_parentsCallback, _callback, _parents);
        prefetch(_playback, bytesOfPlayback);
        prefetchPath();
    }

    void prefetchForBound() const {
        prefetchLines(_children);
        prefetch(_playback, 3 * cacheLine);
        prefetchPath();
    }

    void prefetchForCull() const {
        prefetchForBound();
        prefetchLines(_source);
        prefetch(_drawable, sizeof(osg::Drawable));
    }

private:
    struct Access : osg::Group {
        using osg::Group::_children;
    };

    static const void* childrenOf(const osg::Group& group) { return (group.*(&Access::_children)).data(); }

    void prefetchPath() const {
        prefetchLines(_siblings);
        prefetch(_parent, sizeof(osg::MatrixTransform));
        prefetch(_node, sizeof(ParticleNode));
    }

    const void* _node = nullptr;
    const void* _playback = nullptr;
    const void* _callback = nullptr;
    const void* _parent = nullptr;
    const void* _parentsCallback = nullptr;
    const void* _siblings = nullptr; ///< The parent's list of children.
    const void* _parents = nullptr;
    const void* _children = nullptr;
    const void* _drawable = nullptr;
    const void* _source = nullptr;
};

} // namespace osgParticleLesson
