#pragma once

#include "cpu/Frame.h"
#include "gpu/SlotBuffer.h"

namespace osgParticleLesson {

/// One node's particles in one context, kept up with the node's script.
class Replica {
public:
    explicit Replica(std::shared_ptr<const Program> program);

    /// Whether it has played that very frame.
    bool shows(const Frame& frame) const { return _shown.lock() == frame.cue; }

    /// Throws GpuRefusal.
    void play(gl::FeedbackScope& scope, SharedObjects& shared, const Frame& frame, GpuReport& report);

    const SlotBuffer& emitter(std::size_t index) const { return _emitters[index]; }
    std::vector<std::vector<float>> readBack(const osg::GLExtensions& api) const;

    /// Any context that shares objects with its own may be current, so its queries, which are not shared, are handed
    /// back.
    void destroy(const osg::GLExtensions& api, std::vector<GLuint>& queries);

private:
    /// The hits of one pass, on their way to the host.
    struct Parcel {
        gl::Texels hits;
        GLuint query = 0;
        std::uint64_t position = 0; ///< In the script, after its step.
        std::int64_t step = 0;
        unsigned int emitter = 0;
        osg::Vec3d anchor;
    };

    void send(gl::FeedbackScope& scope, const PlannedStep& step, unsigned int emitter);
    void deliver(const osg::GLExtensions& api, GpuReport& report);
    void unpack(const osg::GLExtensions& api, const Parcel& parcel, std::vector<Hit>& hits) const;

    std::shared_ptr<const Program> _program;
    std::vector<SlotBuffer> _emitters;
    std::uint64_t _position = 0;
    std::weak_ptr<const Cue> _shown;
    std::deque<Parcel> _sent;
    std::vector<Parcel> _spare;
};

} // namespace osgParticleLesson
