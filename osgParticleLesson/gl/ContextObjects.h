#pragma once

#include <osg/Referenced>

namespace osgParticleLesson::gl {

/// The base of all that owns GL objects in one context. Each is made by osg::State::get().
class ContextObjects : public osg::Referenced {
public:
    /// Deletes what is no longer needed. OSG calls for this once per frame.
    virtual void collect() {}

    /// Forgets all its objects, and deletes them first if their context is still current. That may be any context which
    /// shares them, so vertex arrays and queries, which are not shared, are left to go with their own.
    virtual void release(bool contextIsCurrent) = 0;

protected:
    /// Has collect() and release() called, until the context closes or is lost.
    void followContext(unsigned int contextID);
};

} // namespace osgParticleLesson::gl
