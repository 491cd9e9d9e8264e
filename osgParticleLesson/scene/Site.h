#pragma once

#include "scene/ColliderFinder.h"
#include "scene/EyeTracker.h"
#include "scene/PathState.h"
#include "sight/SightIndex.h"
#include "world/BackendChoice.h"

namespace osgParticleLesson {

/// An instance at its path in the graph, with what it learns there from the nodes above it and from cameras.
class Site : public slabs::Allocated {
public:
    /// What the node tells each of its sites in an update.
    struct Shared {
        const osg::Node& node;
        const Effect* effect;
        double priority;
        bool sleepsWhileUnseen;
        bool isHidden;
    };

    Site(const std::shared_ptr<const CompiledEffect>& compiled, const Settings& settings, const BackendChoice& choice);

    /// Takes another instance's clock settings, stop and chosen colliders. It has none of that one's past.
    void inherit(const Site& other, const osg::Node& node);

    /// Gives the instance a back end of the chosen kind. `effort` is as in Player::seek().
    void replace(const std::shared_ptr<const CompiledEffect>& compiled, const BackendChoice& choice, double effort);

    /// Call when the choice has changed what frames must carry, but not the back end.
    void followChoice(const BackendChoice& choice);

    /// Puts the instance in the world of the path's root, and begins that world's frame.
    void enterWorld(const osg::NodeVisitor& visitor) {
        const osg::NodePath& path = visitor.getNodePath();
        if (!_root || path.front()->getObserverSet() != _root) joinWorld(*path.front());
        if (!instance.world()->hasBegun(*visitor.getFrameStamp())) beginFrame(visitor);
    }

    /// Reads the path into the instance's `scene`.
    void readPath(const osg::NodePath& path) { _pathState.follow(path, _findsGlobe, instance.scene); }

    /// Reads the rest of what the graph says. All that may call the host's own node classes is done in these two.
    void readGraph(const osg::NodePath& path, const osg::FrameStamp& stamp, const Shared& shared);

    /// Gives its marks the layer of that path, and sees that the scene draws them. Its effect must leave marks.
    void placeMarks(const osg::NodePath& path, const osg::FrameStamp& stamp);

    void joinLight(const osg::NodePath& path, const osg::FrameStamp& stamp);

    void noteSpawn(const SpawnPoint& point) { _pathState.noteSpawn(point); }

    ColliderFinder& colliders(const osg::Node& node);
    const ColliderFinder* colliders() const { return _colliders.get(); } ///< Null if it has never needed any.

    /// As PlayerOwner::trace().
    void trace(Hit& hit, const std::string& collider);

    /// Whether its picture depends on where the cameras have been, so that cull must call noteView().
    bool watchesCameras() const { return _watchesCameras; }

    /// A camera has the instance in view. Only one thread at a time may call it.
    void noteView(osgUtil::CullVisitor& visitor);

    void supply(const Supplies& supplies);

    /// Brings its frame up to date. Then sight() gives the index of its particles, which any number of threads may
    /// query. Only one at a time may call these two.
    void prepareSight();
    const SightIndex& sight();

    std::uint32_t paths = 0; ///< How many of its node's paths lead to it.
    std::uint32_t twin = 0;  ///< Tells it from the other instances of a path that the graph has more than once.

    /// Whether the host has moved its time or given it an event since its last update.
    bool isTouched = false;

private:
    void joinWorld(const osg::Node& root);
    void beginFrame(const osg::NodeVisitor& visitor);
    osg::BoundingSphered findRegion() const;

    bool _findsGlobe = false;
    bool _hasColliders = false;
    bool _watchesCameras = false;
    osg::ref_ptr<osg::ObserverSet> _root;
    std::uintptr_t _markPath = 0; ///< MarkLayer::fingerprint(), when its marks last got their layer.

    // Each of these three helpers is null until it is needed.
    std::unique_ptr<ColliderFinder> _colliders;
    std::unique_ptr<EyeTracker> _eyes;
    std::unique_ptr<SightIndex> _sight;

public:
    Instance instance;

private:
    PathState _pathState;
};

} // namespace osgParticleLesson
