#pragma once

#include "gpu/Replica.h"
#include "gpu/feedback/SlotBuffer.h"

namespace osgParticleLesson {

/// Steps by transform feedback, which OpenGL 3.3 has.
class FeedbackReplica : public Replica {
public:
    /// The vertex array must outlive it.
    FeedbackReplica(std::shared_ptr<const CompiledEffect> compiled, GLuint vertexArray);

    ComputeScope::Passes play(osg::State& state, SharedObjects& shared, const Frame& frame) override;
    Drawn drawn(std::size_t emitter) const override;
    Contents readBack(osg::State& state) const override;
    void destroy(const osg::GLExtensions& api, std::vector<GLuint>& queries) override;

private:
    /// The hits of one pass, until the CPU has read them back.
    struct HitQuery {
        gl::Texels hits;
        GLuint staging = 0; ///< A copy of `hits`, which can be read with no stall once the fence is signalled.
        GLuint query = 0;
        gl::Fence fence = nullptr;
        std::uint64_t position = 0; ///< The position in the log after the pass's step.
        std::int64_t step = 0;
        unsigned int emitter = 0;
        osg::Vec3d anchor;
    };

    void send(gl::FeedbackScope& scope, const LoggedStep& step, unsigned int emitter);
    void deliver(const osg::GLExtensions& api, GpuReport& report);
    void unpack(const osg::GLExtensions& api, const HitQuery& pending, std::vector<Hit>& hits) const;

    std::shared_ptr<const CompiledEffect> _compiled;
    std::vector<SlotBuffer> _emitters;
    GLuint _vertexArray;
    std::deque<HitQuery> _sent;
    std::vector<HitQuery> _spare;
};

} // namespace osgParticleLesson
