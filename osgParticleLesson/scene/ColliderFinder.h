#pragma once

#include "collision/Scenery.h"
#include "settings/NodeLink.h"
#include "sim/replay/Player.h"

#include <osg/Node>
#include <osg/observer_ptr>

namespace osgParticleLesson {

/// The scenery that `owner` names, or null. A loaded or cloned owner has it only after a call that `searches`.
std::shared_ptr<Scenery> findScenery(const osg::Node& owner, bool searches);

/// Keeps a player's colliders tied to nodes of the scene: those that the host gave, or else those of the right names.
class ColliderFinder {
public:
    explicit ColliderFinder(const osg::Node& effectNode) : _node(effectNode) {}

    /// The colliders that the host has chosen, for saving and cloning.
    const std::map<std::string, NodeLink>& choices() const { return _choices; }
    void restoreChoice(const std::string& name, const NodeLink& link) { _choices[name] = link; }

    /// Warns of scenery that a saved scene names and that cannot be found.
    void diagnose(Diagnostics& diagnostics) const;

    /// Ties the collider of that name to a node. With null, the scene is searched for the name again.
    void choose(const std::string& name, osg::Node* node);

    /// The node that was chosen or found for that name, or null.
    osg::ref_ptr<osg::Node> nodeFor(const std::string& name) const;

    /// The host's scenery, and where it is in this frame.
    struct Found {
        std::shared_ptr<Scenery> scenery; ///< Null if there is none.
        osg::Matrixd toWorld;
    };

    /// Call once per frame, before update(). `owner` is the node that names the scenery, or null.
    void placeScenery(const osg::Node* owner, osg::Node& root, const osg::FrameStamp& stamp);
    const Found& scenery() const { return _found; }

    /// The GPU cannot read a Scenery as it goes, so it is given what is in a sphere of the world. It is empty for the
    /// CPU.
    using Region = std::optional<osg::BoundingSphered>;

    /// Call once per frame. Returns whether the player got a collider that it lacked.
    bool update(Player& player, osg::Node& root, const osg::FrameStamp& stamp, const Region& region);

    /// Gives the player its scenery and paged nodes again, for a back end that is about to take over.
    void giveAgain(Player& player, const Region& region) const;

    /// The path to the drawable of that collider which has a point of the world on its surface. `normal` points out of
    /// it.
    Scenery::Path trace(const std::string& name, const osg::Vec3d& point, const osg::Vec3d& normal);

private:
    struct Link {
        osg::observer_ptr<osg::Node> node;
        bool isChosen = false; ///< Whether the host gave the node, which then need not be in the scene.
        bool isGiven = false;  ///< Whether the player has its triangles.
        unsigned int framesUntilSearch = 0;
        std::shared_ptr<Scenery> paged{};  ///< Null unless parts of the node come and go.
        std::shared_ptr<Scenery> traced{}; ///< The index of any other node, once a hit on it has been traced.
        osg::Matrixd toWorld{};
    };

    const osg::Node& _node;
    std::map<std::string, NodeLink> _choices;
    std::map<std::string, Link> _links;
    bool _lacksScenery = false;
    Found _found;
    unsigned int _framesUntilScenerySearch = 0;
};

} // namespace osgParticleLesson
