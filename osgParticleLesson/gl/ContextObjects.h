#pragma once

#include <osg/State>

#include <atomic>
#include <thread>

/// The lifetime of our GL objects, which belong to an osg::State and not to any node.
namespace osgParticleLesson::gl {

/// The base of all that owns GL objects for one osg::State. It is *retired* when the host releases the state's objects,
/// or the state goes. Its objects are then deleted at OSG's next flush, and a state that draws again gets a new one.
class ContextObjects : public osg::Referenced {
public:
    /// Deletes what is no longer needed. OSG calls for this once per frame.
    virtual void collect(const osg::GLExtensions& /*api*/) {}

    /// Deletes all its objects, once. Vertex arrays and queries are not shared between contexts, so unless its own is
    /// the one that is current, they are left to go with that.
    virtual void destroy(const osg::GLExtensions& api, bool isOwnContext) = 0;

    /// Lets go of what it holds for one node, which is known by its log of steps. `node` may be null.
    virtual void releaseNode(const void* /*node*/) {}

    /// Whether it holds particles, which would be lost with it.
    virtual bool holdsParticles() const { return false; }

private:
    friend class Lifetimes;

    // These are guarded by the lock of Lifetimes, but for the atomic ones.
    const osg::State* _state = nullptr; ///< Null once that is gone.
    unsigned int _contextID = 0;
    bool _hasWindow =
        false; ///< Whether its state has an osg::GraphicsContext, by which OSG knows when the context goes.
    std::atomic<bool> _isRetired{false};
    std::atomic<bool> _isReleased{false};      ///< Whether the host has released some node since it was last used.
    std::atomic<unsigned int> _idleFlushes{0}; ///< Since it was last used.
    std::atomic<bool> _isGone{false};          ///< Whether its objects have been deleted or forgotten.
    std::atomic<std::thread::id> _thread;
};

/// What a state keeps, so that its end is noticed.
class Holder : public osg::Referenced {
public:
    /// Makes sure that it has objects that may be used, in this thread.
    ContextObjects& use(osg::State& state, ContextObjects* (*create)(osg::State&));

protected:
    ~Holder() override;

private:
    osg::ref_ptr<ContextObjects> _objects;
    unsigned int _frame = 0; ///< In which they were last used.
};

/// The state's own `Objects`, which are made from it when they are first needed. Its context must be current.
template <typename Objects> Objects& objectsOf(osg::State& state) {
    struct OwnHolder : Holder {
        explicit OwnHolder(unsigned int /*contextID*/) {}
    };
    return static_cast<Objects&>(
        state.get<OwnHolder>()->use(state, [](osg::State& own) -> ContextObjects* { return new Objects(own); }));
}

/// For a node's releaseGLObjects(). A null state stands for all; see ContextObjects::releaseNode() for `node`.
void releaseNode(const osg::State* state, const void* node);

/// Has a program or a texture that effects share released with our other objects. A host cannot reach it through the
/// scene, where it may be in no state set.
void releaseWithContexts(osg::StateAttribute& attribute);

} // namespace osgParticleLesson::gl
