#pragma once

#include "cpu/Engine.h"

#include <osg/Node>
#include <osg/observer_ptr>

namespace osgParticleLesson {

/// Keeps an engine's colliders tied to nodes of the scene: those that the host gave, or else those of the right names.
class ColliderFinder {
public:
    /// Null goes back to looking for the name.
    void choose(const std::string& name, osg::Node* node);

    /// Call once per frame. Returns whether the engine got a collider that it lacked.
    bool update(Engine& engine, osg::Node& root);

private:
    struct Link {
        osg::observer_ptr<osg::Node> node;
        bool isChosen = false; ///< By the host, and so not always in the scene.
        bool isGiven = false;  ///< To the engine.
        unsigned int framesUntilSearch = 0;
    };

    std::map<std::string, Link> _links;
};

} // namespace osgParticleLesson
