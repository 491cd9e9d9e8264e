#pragma once

#include "sim/Timeline.h"

#include <osg/Node>
#include <osg/observer_ptr>

namespace osgParticleLesson {

/// Keeps a timeline's colliders tied to nodes of the scene: those that the host gave, or else those of the right names.
class ColliderFinder {
public:
    /// Null goes back to looking for the name.
    void choose(const std::string& name, osg::Node* node);

    /// Call once per frame. Returns whether the timeline got a collider that it lacked.
    bool update(Timeline& timeline, osg::Node& root);

private:
    struct Link {
        osg::observer_ptr<osg::Node> node;
        bool isChosen = false; ///< Whether the host gave the node, which then need not be in the scene.
        bool isGiven = false;  ///< Whether the timeline has its triangles.
        unsigned int framesUntilSearch = 0;
    };

    std::map<std::string, Link> _links;
};

} // namespace osgParticleLesson
