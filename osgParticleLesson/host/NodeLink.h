#pragma once

#include <osg/Node>
#include <osg/observer_ptr>

#include <string>

namespace osgParticleLesson {

/// A weak reference from one node to another, which survives saving and cloning whatever their names are. The target
/// is marked with a random id, as a user value. Its clones have that id too, so the link also keeps the target's rank
/// among the marked nodes, in a search outwards from the origin.
class NodeLink {
public:
    /// What a file holds.
    struct Saved {
        std::string id;
        std::size_t rank = 0;
        std::string name; ///< It is looked for if no node has the id, as when the target comes from another file.
    };

    NodeLink() = default;
    NodeLink(const osg::Node& origin, osg::Node& target);
    explicit NodeLink(Saved saved) : _saved(std::move(saved)) {}

    bool isEmpty() const { return _saved.id.empty() && _saved.name.empty(); }
    Saved saved() const;

    /// The target as seen from `origin`, which may be a clone or a loaded copy. It searches the graph.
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
