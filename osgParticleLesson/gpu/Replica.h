#pragma once

#include "gpu/GpuFrame.h"
#include "gpu/SlotBuffer.h"

namespace osgParticleLesson {

/// One node's particles in one context, kept up with the node's log of steps.
class Replica {
public:
    explicit Replica(std::shared_ptr<const CompiledEffect> compiled);

    /// Whether it has played that very frame.
    bool shows(const GpuFrame& frame) const { return _shown == frame.serial; }

    /// Throws GpuRefusal.
    void play(gl::FeedbackScope& scope, SharedObjects& shared, const Frame& frame);

    const SlotBuffer& emitter(std::size_t index) const { return _emitters[index]; }
    std::vector<std::vector<float>> readBack(const osg::GLExtensions& api) const;

    /// Any context that shares objects with its own may be current, so its queries, which are not shared, are handed
    /// back.
    void destroy(const osg::GLExtensions& api, std::vector<GLuint>& queries);

private:
    /// The hits of one pass, on their way to the host.
    struct HitQuery {
        gl::Texels hits;
        GLuint query = 0;
        std::uint64_t position = 0; ///< In the log, after its step.
        std::int64_t step = 0;
        unsigned int emitter = 0;
        osg::Vec3d anchor;
    };

    void send(gl::FeedbackScope& scope, const LoggedStep& step, unsigned int emitter);
    void deliver(const osg::GLExtensions& api, GpuReport& report);
    void unpack(const osg::GLExtensions& api, const HitQuery& pending, std::vector<Hit>& hits) const;

    std::shared_ptr<const CompiledEffect> _compiled;
    std::vector<SlotBuffer> _emitters;
    std::uint64_t _position = 0; ///< How much of the log it has played.
    std::uint64_t _shown = 0;    ///< The serial of the frame that it last played.
    std::deque<HitQuery> _sent;
    std::vector<HitQuery> _spare;
};

} // namespace osgParticleLesson
