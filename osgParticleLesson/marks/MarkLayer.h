#pragma once

#include <osg/Node>
#include <osg/observer_ptr>

#include <cstdint>
#include <vector>

namespace osgParticleLesson {

/// What marks keep of their node's path, so that they are drawn in the same views and the same state once the node has
/// gone. The nodes near the root, which whole scenes share, are followed while they live. Of the others it has only the
/// masks, and the state sets that affect particles. Paths that agree in all that share a layer.
class MarkLayer {
public:
    struct Link {
        osg::observer_ptr<osg::Node> node; ///< Null unless it is shared.
        osg::ref_ptr<const osg::StateSet> stateSet;
        osg::Node::NodeMask mask;
    };

    /// How one camera's cull reaches the layer. It meets `carrier`, then the nodes `between`, and then the link
    /// `first`.
    struct Route {
        osg::observer_ptr<osg::Node> carrier;
        std::vector<osg::observer_ptr<osg::Node>> between;
        std::size_t first;
    };

    /// It is equal for paths that share a layer.
    using Key = std::vector<std::uintptr_t>;

    static void findKey(const osg::NodePath& path, Key& key);

    /// A cheap hash, which changes with nearly all that findKey() and findRoutes() read.
    static std::uintptr_t fingerprint(const osg::NodePath& path);

    explicit MarkLayer(const osg::NodePath& path);

    /// Adds the routes that are new.
    void findRoutes();

    const std::vector<Link>& links() const { return _links; }
    const std::vector<Route>& routes() const { return _routes; }

    /// From the world to the coordinates below the route's carrier.
    osg::Matrixd worldToCarrier(const Route& route) const;

    /// Whether the masks and the switches on the route let the visitor through.
    bool isReached(const Route& route, const osg::NodeVisitor& visitor) const;

    /// Calls `visit(stateSet)` for each on the route, from the top.
    template <typename Visit> void forEachStateSet(const Route& route, const Visit& visit) const {
        for (const osg::observer_ptr<osg::Node>& node : route.between)
            if (node.valid() && node->getStateSet()) visit(*node->getStateSet());
        for (std::size_t index = route.first; index < _links.size(); ++index) {
            const Link& link = _links[index];
            if (const osg::StateSet* const own = link.node.valid() ? link.node->getStateSet() : link.stateSet.get())
                visit(*own);
        }
    }

private:
    void addRoute(osg::Node& carrier, const osg::NodePath& between, std::size_t first);

    std::vector<Link> _links;
    std::vector<Route> _routes;
};

} // namespace osgParticleLesson
