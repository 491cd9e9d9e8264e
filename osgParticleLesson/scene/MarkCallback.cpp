#include "scene/MarkCallback.h"

#include "render/ViewList.h"
#include "world/World.h"

namespace osgParticleLesson {

void MarkCallback::attach(osg::Node& carrier, const osg::Node& root, const std::shared_ptr<MarkStore>& store) {
    for (osg::Callback* each = carrier.getCullCallback(); each; each = each->getNestedCallback())
        if (const auto* const own = dynamic_cast<MarkCallback*>(each); own && own->_store == store) return;
    const osg::ref_ptr callback = new MarkCallback;
    callback->_root = &root;
    callback->_store = store;
    carrier.addCullCallback(callback);
}

bool MarkCallback::run(osg::Object* object, osg::Object* data) {
    const bool result = traverse(object, data);
    osg::NodeVisitor* const visitor = data ? data->asNodeVisitor() : nullptr;
    osgUtil::CullVisitor* const cull = visitor ? visitor->asCullVisitor() : nullptr;
    if (!cull || !cull->getFrameStamp() || !object->asNode()) return result;
    if (const std::shared_ptr<World> world = _root.valid() ? World::find(*_root) : nullptr) world->run();
    const StandardFloatMode mode;
    _store->setHostTime(cull->getFrameStamp()->getSimulationTime());
    _store->tidy();
    if (const MarkStore::Reader reader(*_store); !reader.sources.empty())
        ViewList::of(*cull).marks().add(*cull, *object->asNode(), reader.sources);
    return result;
}

} // namespace osgParticleLesson
