#pragma once

#include "gl/ContextObjects.h"
#include "gpu/Replica.h"

#include <mutex>

namespace osgParticleLesson {

/// All that one graphics context holds for the GPU back end. Call it with that context current.
class GpuContext : public gl::ContextObjects {
public:
    explicit GpuContext(osg::State& /*state*/) {}

    /// Checks the effect against the driver's version and limits. It compiles nothing.
    static GpuReport::DriverSupport judge(osg::State& state, const CompiledEffect& compiled);

    /// Brings this context's particles up to the frame; further calls for that frame do nothing. Returns null after
    /// reporting a refusal.
    Replica* play(osg::State& state, const std::shared_ptr<const CompiledEffect>& compiled, const Frame& frame);

    /// Calls Replica::sort() on a replica from play(). Reports a driver's refusal, and then returns an empty Drawn.
    std::optional<Replica::Drawn> sort(osg::State& state, Replica& replica, const Frame& frame,
                                       const std::vector<std::size_t>& emitters, const Inputs& view,
                                       bool isOrthographic);

    void collect(const osg::GLExtensions& api) override;
    void destroy(const osg::GLExtensions& api, bool isOwnContext) override;
    void releaseNode(const void* node) override;
    bool holdsParticles() const override;

private:
    struct Entry {
        std::weak_ptr<const StepLog> log; ///< It expires with the node's last frame.
        std::unique_ptr<Replica> replica; ///< Null if the driver has refused it.
        bool isReleased = false;
    };

    void deleteQueries(const osg::GLExtensions& api);

    mutable std::mutex _mutex;
    gl::VertexArray _vertexArray;
    std::vector<GLuint> _oldQueries; ///< Queries are not shared, so these wait until their own context is current.
    SharedObjects _shared;
    std::map<const StepLog*, Entry> _replicas;
};

} // namespace osgParticleLesson
