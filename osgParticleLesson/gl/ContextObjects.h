#pragma once

#include <osg/State>

#include <atomic>
#include <thread>

/// The lifetime of our GL objects, which belong to an osg::State and not to any node.
namespace osgParticleLesson::gl {

/// The base class of every owner of GL objects for one osg::State. An owner is *retired* when the host releases the
/// state's objects, or the state is destroyed. Its objects are then deleted at OSG's next flush, and a state that draws
/// again gets a new owner.
class ContextObjects : public osg::Referenced {
public:
    /// Deletes what is no longer needed. OSG calls for this once per frame.
    virtual void collect(const osg::GLExtensions& /*api*/) {}

    /// Deletes all its objects, and is called once. Vertex arrays and queries are not shared between contexts, so
    /// without `isOwnContext` they are left to be destroyed with their context.
    virtual void destroy(const osg::GLExtensions& api, bool isOwnContext) = 0;

    /// Releases what it holds for one instance. `log` is its StepLog, or null on the CPU.
    virtual void releaseParticles(const void* /*log*/) {}

    /// Whether it holds particles, which would be lost with it.
    virtual bool holdsParticles() const { return false; }

private:
    friend class Lifetimes;

    // The lock of Lifetimes guards the members that are not atomic.
    const osg::State* _state = nullptr; ///< It is null once the state is destroyed or has a new owner.
    unsigned int _contextID = 0;

    /// Whether its state has an osg::GraphicsContext, through which OSG reports the end of the context.
    bool _hasWindow = false;

    std::atomic<bool> _isRetired{false};
    std::atomic<bool> _isReleased{false};      ///< Whether the host has released some node since it was last used.
    std::atomic<unsigned int> _idleFlushes{0}; ///< The number of flushes since it was last used.
    std::atomic<bool> _isGone{false};          ///< Whether its objects have been deleted or forgotten.
    std::atomic<std::thread::id> _thread;
};

/// An osg::State keeps one of these, whose destructor reports the end of that state.
class Holder : public osg::Referenced {
public:
    /// Returns the state's objects for use in this thread. It calls `create` if there are none, or they are retired.
    ContextObjects& use(osg::State& state, ContextObjects* (*create)(osg::State&));

protected:
    ~Holder() override;

private:
    osg::ref_ptr<ContextObjects> _objects;
    unsigned int _frame = 0; ///< The frame in which the objects were last used.
};

/// The state's own `Objects`, which are made from it when they are first needed. Its context must be current.
template <typename Objects> Objects& objectsOf(osg::State& state) {
    struct OwnHolder : Holder {
        explicit OwnHolder(unsigned int /*contextID*/) {}
    };
    return static_cast<Objects&>(
        state.get<OwnHolder>()->use(state, [](osg::State& own) -> ContextObjects* { return new Objects(own); }));
}

/// Implements a node's releaseGLObjects(). A null state stands for all states. `log` is as in
/// ContextObjects::releaseParticles().
void releaseParticles(const osg::State* state, const void* log);

/// Registers a program or a texture that effects share, so that it is released with our other objects. It may be in no
/// state set, and a host then cannot reach it through the scene.
void releaseWithContexts(osg::StateAttribute& attribute);

} // namespace osgParticleLesson::gl
