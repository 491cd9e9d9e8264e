#include "gl/ContextObjects.h"

#include <osg/ContextData>
#include <osg/GLObjects>

#include <mutex>
#include <utility>

namespace osgParticleLesson::gl {
namespace {

/// OSG calls it in each frame, and when a context is closed or lost.
class ContextListener : public osg::GraphicsObjectManager {
public:
    explicit ContextListener(unsigned int contextID) : osg::GraphicsObjectManager("osgParticleLesson", contextID) {}

    void add(ContextObjects* owner) {
        const std::lock_guard lock(_mutex);
        _owners.emplace_back(owner);
    }

    void flushDeletedGLObjects(double /*currentTime*/, double& /*availableTime*/) override {
        flushAllDeletedGLObjects();
    }
    void deleteAllGLObjects() override { releaseAll(true); }
    void discardAllGLObjects() override { releaseAll(false); }

    void flushAllDeletedGLObjects() override {
        // The lock is not held meanwhile, because an owner may be added from another context's thread.
        for (std::size_t index = 0; const osg::ref_ptr<ContextObjects> owner = at(index); ++index) owner->collect();
    }

private:
    osg::ref_ptr<ContextObjects> at(std::size_t index) {
        const std::lock_guard lock(_mutex);
        return index < _owners.size() ? _owners[index] : nullptr;
    }

    void releaseAll(bool contextIsCurrent) {
        std::unique_lock lock(_mutex);
        const std::vector<osg::ref_ptr<ContextObjects>> owners = std::exchange(_owners, {});
        lock.unlock();
        if (owners.empty()) return;
        for (const osg::ref_ptr<ContextObjects>& owner : owners) owner->release(contextIsCurrent);
        // They may have queued deletions with managers that OSG has been through already.
        if (contextIsCurrent) osg::getContextData(_contextID)->flushAllDeletedGLObjects();
        else osg::getContextData(_contextID)->discardAllGLObjects();
    }

    std::mutex _mutex;
    std::vector<osg::ref_ptr<ContextObjects>> _owners;
};

} // namespace

void ContextObjects::followContext(unsigned int contextID) { osg::get<ContextListener>(contextID)->add(this); }

} // namespace osgParticleLesson::gl
