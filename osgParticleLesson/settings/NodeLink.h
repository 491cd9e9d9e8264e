#pragma once

#include <osg/Node>
#include <osg/observer_ptr>

#include <string>
#include <vector>

namespace osgParticleLesson {

/// A weak reference from one node to another, which survives saving and cloning whatever their names are. The target
/// is marked with a random id, as a user value. Its clones have that id too, so the link also keeps the route
/// to the target, which spares a search as well.
class NodeLink {
public:
    /// What a file holds.
    struct Saved {
        std::string id;
        std::string name; ///< It is looked for if no node has the id, as when the target comes from another file.

        /// The generations up to a common ancestor, and then the child indices down. Empty if there is no such
        /// ancestor.
        std::vector<std::size_t> route;
    };

    NodeLink() = default;
    NodeLink(const osg::Node& origin, osg::Node& target);
    explicit NodeLink(Saved saved) : _saved(std::move(saved)) {}

    bool isEmpty() const { return _saved.id.empty() && _saved.name.empty(); }
    Saved saved() const;

    /// The target as seen from `origin`, which may be a clone or a loaded copy. If the route no longer leads to
    /// it, the graph is searched for the nearest node with its id.
    osg::ref_ptr<osg::Node> resolve(const osg::Node& origin) const;

private:
    Saved _saved;
    osg::observer_ptr<const osg::Node> _origin;
    osg::observer_ptr<osg::Node> _target;
};

/// The user object that setScenery() sets.
class SceneryLink : public osg::Object {
public:
    SceneryLink() = default;
    SceneryLink(const SceneryLink& other, const osg::CopyOp& copyop) : osg::Object(other, copyop), link(other.link) {}
    META_Object(osgParticleLesson, SceneryLink);

    /// The link that `owner` has. An older file has only the scenery's name.
    static NodeLink of(const osg::Node& owner);

    NodeLink link;
};

} // namespace osgParticleLesson
