#include "gl/ContextObjects.h"

#include <osg/ContextData>
#include <osg/GLExtensions>
#include <osg/GLObjects>
#include <osg/observer_ptr>

#include <algorithm>
#include <mutex>

namespace osgParticleLesson::gl {

/// Keeps every owner of GL objects, in all contexts, and decides when their objects are deleted.
class Lifetimes {
public:
    /// Never destroyed, because a viewer may close its context as the process ends.
    static Lifetimes& instance() {
        static auto* const lifetimes = new Lifetimes;
        return *lifetimes;
    }

    static bool mayBeUsed(const ContextObjects& owner, bool isInUse) {
        return !owner._isGone && (isInUse || !owner._isRetired);
    }

    static void noteUse(ContextObjects& owner) {
        owner._idleFlushes.store(0, std::memory_order_relaxed);
        owner._isReleased.store(false, std::memory_order_relaxed);
        owner._thread.store(std::this_thread::get_id(), std::memory_order_relaxed);
    }

    void add(ContextObjects& owner, const osg::State& state) {
        const std::lock_guard lock(_mutex);
        owner._state = &state;
        owner._contextID = state.getContextID();
        owner._hasWindow = state.getGraphicsContext() != nullptr;
        _owners.emplace_back(&owner);
    }

    void addShared(osg::StateAttribute& attribute) {
        const std::lock_guard lock(_mutex);
        _shared.erase(std::remove_if(_shared.begin(), _shared.end(), [](const auto& each) { return !each.valid(); }),
                      _shared.end());
        _shared.emplace_back(&attribute);
    }

    /// Hosts pass a null state when they page a node out, and one state when they clean up that state's context.
    void releaseParticles(const osg::State* state, const void* log) {
        const std::lock_guard lock(_mutex);
        for (const osg::ref_ptr<ContextObjects>& owner : _owners) {
            if (state && owner->_state != state) continue;
            owner->releaseParticles(log);
            owner->_isReleased = true;
            if (state && !owner->holdsParticles() && !owner->_isRetired.exchange(true))
                releaseShared(owner->_contextID);
        }
    }

    /// Detaches an owner from its state, which has a new owner from now on.
    void replace(ContextObjects& owner) {
        const std::lock_guard lock(_mutex);
        owner._state = nullptr;
    }

    void endState(ContextObjects& owner) {
        const std::lock_guard lock(_mutex);
        owner._state = nullptr;
        const bool wasRetired = owner._isRetired.exchange(true);
        if (owner._hasWindow || owner._isGone) return;

        // The next context with this id may be a different one, so the GL names are forgotten, not deleted.
        owner._isGone = true;
        if (!wasRetired && !isUsed(owner._contextID)) releaseShared(owner._contextID);
        removeGone();
    }

    /// Deletes the objects of retired owners, while a context with that id is current. A full flush also retires idle
    /// owners: a host asks for one before it ends a context, and its particle nodes may have left the scene by then.
    void flush(unsigned int contextID, bool isFull) {
        constexpr unsigned int flushesPerFrame = 3;
        const bool isShared = isSharedId(contextID);
        std::unique_lock lock(_mutex);
        const osg::GLExtensions* const api = osg::GLExtensions::Get(contextID, false);
        bool hasRetired = false;
        for (const osg::ref_ptr<ContextObjects>& owner : _owners) {
            if (owner->_contextID != contextID || !api) continue;
            // Another thread's context that shares the id may be drawing with this owner.
            if (!isFull && owner->_state && owner->_thread != std::this_thread::get_id()) continue;
            const bool wasIdle = ++owner->_idleFlushes > flushesPerFrame && !owner->holdsParticles();
            if (isFull && (owner->_isReleased || wasIdle)) hasRetired = !owner->_isRetired.exchange(true) || hasRetired;
            if (owner->_isRetired) destroy(*owner, *api, isShared);
            else owner->collect(*api);
        }
        removeGone();
        if (!hasRetired || isUsed(contextID)) return;
        releaseShared(contextID);
        lock.unlock();
        // Releasing the shared objects has queued deletions with managers that OSG may have flushed already.
        osg::flushAllDeletedGLObjects(contextID);
    }

    /// Call when the last context with that id ends. Returns whether it had any of our objects.
    bool end(unsigned int contextID, bool isCurrent) {
        const bool isShared = isCurrent && isSharedId(contextID);
        const std::lock_guard lock(_mutex);
        const osg::GLExtensions* const api = isCurrent ? osg::GLExtensions::Get(contextID, false) : nullptr;
        const std::size_t before = _owners.size();
        for (const osg::ref_ptr<ContextObjects>& owner : _owners) {
            if (owner->_contextID != contextID) continue;
            if (api) destroy(*owner, *api, isShared);
            owner->_isGone = true;
        }
        removeGone();
        return _owners.size() < before;
    }

    void releaseShared(unsigned int contextID) {
        // This state has no graphics context, so its destructor leaves the context's extensions alone.
        const osg::ref_ptr state = new osg::State;
        state->setContextID(contextID);
        const std::lock_guard lock(_mutex);
        for (const osg::observer_ptr<osg::StateAttribute>& known : _shared)
            if (osg::ref_ptr<osg::StateAttribute> attribute; known.lock(attribute)) attribute->releaseGLObjects(state);
    }

private:
    /// Call it without `_mutex`: OSG takes a lock of its own here, and may hold that lock when it calls us.
    static bool isSharedId(unsigned int contextID) {
        const osg::ContextData* const data = osg::getContextData(contextID);
        return data && data->getNumContexts() > 1;
    }

    static void destroy(ContextObjects& owner, const osg::GLExtensions& api, bool isShared) {
        owner.destroy(api, owner._state && !isShared);
        owner._isGone = true;
    }

    bool isUsed(unsigned int contextID) const {
        return std::any_of(_owners.begin(), _owners.end(), [&](const osg::ref_ptr<ContextObjects>& owner) {
            return owner->_contextID == contextID && !owner->_isRetired;
        });
    }

    void removeGone() {
        const auto isGone = [](const osg::ref_ptr<ContextObjects>& owner) { return owner->_isGone.load(); };
        _owners.erase(std::remove_if(_owners.begin(), _owners.end(), isGone), _owners.end());
    }

    std::recursive_mutex _mutex;
    std::vector<osg::ref_ptr<ContextObjects>> _owners;
    std::vector<osg::observer_ptr<osg::StateAttribute>> _shared;
};

namespace {

/// OSG calls it in each frame, and when the last context with its id is closed or lost.
class ContextListener : public osg::GraphicsObjectManager {
public:
    explicit ContextListener(unsigned int contextID) : osg::GraphicsObjectManager("osgParticleLesson", contextID) {}

    void flushDeletedGLObjects(double /*currentTime*/, double& /*availableTime*/) override {
        Lifetimes::instance().flush(_contextID, false);
    }
    void flushAllDeletedGLObjects() override { Lifetimes::instance().flush(_contextID, true); }

    void deleteAllGLObjects() override {
        if (!Lifetimes::instance().end(_contextID, true)) return;
        Lifetimes::instance().releaseShared(_contextID);
        osg::flushAllDeletedGLObjects(_contextID);
    }

    void discardAllGLObjects() override {
        if (!Lifetimes::instance().end(_contextID, false)) return;
        Lifetimes::instance().releaseShared(_contextID);
        osg::discardAllGLObjects(_contextID);
    }

protected:
    /// OSG destroys this when it gives the id to a new context, or at process exit.
    ~ContextListener() override { Lifetimes::instance().end(_contextID, false); }
};

} // namespace

ContextObjects& Holder::use(osg::State& state, ContextObjects* (*create)(osg::State&)) {
    // Another thread may retire the objects in the middle of a frame's drawing. That frame still uses them.
    const unsigned int frame = state.getFrameStamp() ? state.getFrameStamp()->getFrameNumber() : _frame;
    if (!_objects || !Lifetimes::mayBeUsed(*_objects, frame == _frame)) {
        if (_objects) Lifetimes::instance().replace(*_objects);
        _objects = create(state);
        osg::get<ContextListener>(state.getContextID());
        Lifetimes::instance().add(*_objects, state);
    }
    _frame = frame;
    Lifetimes::noteUse(*_objects);
    return *_objects;
}

Holder::~Holder() {
    if (_objects) Lifetimes::instance().endState(*_objects);
}

void releaseParticles(const osg::State* state, const void* log) { Lifetimes::instance().releaseParticles(state, log); }

void releaseWithContexts(osg::StateAttribute& attribute) { Lifetimes::instance().addShared(attribute); }

} // namespace osgParticleLesson::gl
