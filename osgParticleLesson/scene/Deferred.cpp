#include "scene/Deferred.h"

#include <utility>
#include <vector>

namespace osgParticleLesson {
namespace {

/// Stands first among a node's update callbacks, and takes itself away.
struct DeferredWork : osg::Callback {
    bool run(osg::Object* object, osg::Object* data) override {
        const osg::ref_ptr keepAlive = this;
        const osg::ref_ptr<osg::Callback> next = getNestedCallback();
        object->asNode()->removeUpdateCallback(this);
        setNestedCallback(next);
        for (const std::function<void()>& work : std::exchange(works, {})) work();
        return traverse(object, data);
    }

    std::vector<std::function<void()>> works;
};

} // namespace

void deferUntilNextUpdate(osg::Node& root, std::function<void()> work) {
    osg::ref_ptr deferred = dynamic_cast<DeferredWork*>(root.getUpdateCallback());
    if (!deferred) {
        deferred = new DeferredWork;
        deferred->setNestedCallback(root.getUpdateCallback());
        root.setUpdateCallback(deferred);
    }
    deferred->works.push_back(std::move(work));
}

} // namespace osgParticleLesson
