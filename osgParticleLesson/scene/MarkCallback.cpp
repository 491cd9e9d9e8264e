#include "scene/MarkCallback.h"

#include "base/Descend.h"
#include "render/ViewList.h"
#include "world/World.h"

namespace osgParticleLesson {

void MarkCallback::attach(const MarkLayer& layer, osg::Node& root, const std::shared_ptr<MarkStore>& store) {
    const auto makeUnlessIn = [&](const osg::Callback* chain) -> MarkCallback* {
        for (; chain; chain = chain->getNestedCallback())
            if (const auto* const own = dynamic_cast<const MarkCallback*>(chain); own && own->_store == store)
                return nullptr;
        auto* const callback = new MarkCallback;
        callback->_root = &root;
        callback->_store = store;
        return callback;
    };
    root.addUpdateCallback(makeUnlessIn(root.getUpdateCallback()));
    for (const MarkLayer::Route& route : layer.routes())
        route.carrier->addCullCallback(makeUnlessIn(route.carrier->getCullCallback()));
}

/// Views with separate roots each play the nodes that they share, and so each has those nodes' marks in its own store.
bool MarkCallback::isOfAnotherView(const osg::Camera* camera) const {
    if (!camera || !_root.valid() || _root.get() == camera || camera->containsNode(_root.get())) return false;
    const auto isSeparateRoot = [&](const osg::Node& node) {
        return MarkStore::find(node) && !isWithin(node, *_root) && !isWithin(*_root, node);
    };
    return isSeparateRoot(*camera) || (camera->getNumChildren() > 0 && isSeparateRoot(*camera->getChild(0)));
}

bool MarkCallback::run(osg::Object* object, osg::Object* data) {
    const bool result = traverse(object, data);
    osg::NodeVisitor* const visitor = data ? data->asNodeVisitor() : nullptr;
    if (!visitor || !visitor->getFrameStamp() || !object->asNode()) return result;
    constexpr unsigned int framesBetweenLooks = 8;
    if (visitor->getVisitorType() == osg::NodeVisitor::UPDATE_VISITOR &&
        visitor->getFrameStamp()->getFrameNumber() % framesBetweenLooks == 0)
        _store->forEachLayer([&](MarkLayer& layer) {
            layer.findRoutes();
            attach(layer, *object->asNode(), _store);
        });
    osgUtil::CullVisitor* const cull = visitor->asCullVisitor();
    if (!cull || isOfAnotherView(cull->getRenderStage()->getCamera())) return result;
    if (const std::shared_ptr<World> world = _root.valid() ? World::find(*_root) : nullptr) world->run();
    const StandardFloatMode mode;
    _store->setHostTime(cull->getFrameStamp()->getSimulationTime());
    _store->tidy();
    if (const MarkStore::Reader reader(*_store); !reader.sources.empty())
        ViewList::of(*cull).marks().add(*cull, *object->asNode(), reader.sources);
    return result;
}

} // namespace osgParticleLesson
