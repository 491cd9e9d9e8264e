#pragma once

#include "gl/Compute.h"
#include "gpu/GpuFrame.h"
#include "gpu/SharedObjects.h"

namespace osgParticleLesson {

/// One node's particles in one context, kept up with the node's log of steps. Its functions may throw GpuRefusal.
class Replica {
public:
    /// Slots that a vertex shader can fetch.
    struct Drawn {
        GLuint texture = 0;         ///< It is 0 if there are no slots.
        std::size_t firstTexel = 0; ///< The start of the slots, or of their sorted order.
        std::size_t slots = 0;
        std::size_t ringStart = 0; ///< Slots from this one on are a ring.
        std::size_t oldest = 0;    ///< The place of the oldest particle in that ring.
        gl::Commands commands{};   ///< If there are no commands, all the slots are drawn.
    };

    /// The columns of each emitter's living particles, one particle after another.
    struct Contents {
        std::vector<std::vector<float>> living;
        Backend::Totals totals;
    };

    virtual ~Replica() = default;

    /// Whether it has played that very frame.
    bool shows(const GpuFrame& frame) const { return _shown == frame.serial; }

    virtual void play(osg::State& state, SharedObjects& shared, const Frame& frame) = 0;
    virtual Drawn drawn(std::size_t emitter) const = 0;

    /// Orders those emitters' particles from far to near in a view, or returns nothing if it cannot sort. Each entry of
    /// the order is a texel that has the particle's first texel, and in its top 4 bits its emitter's place in the list.
    virtual std::optional<Drawn> sort(osg::State& /*state*/, SharedObjects& /*shared*/,
                                      const std::vector<std::size_t>& /*emitters*/, const Inputs& /*view*/,
                                      bool /*isOrthographic*/) {
        return std::nullopt;
    }

    /// Reads the particles back, which waits for the GPU.
    virtual Contents readBack(osg::State& state) const = 0;

    /// Deletes its GL objects, in any context that shares them. Queries are not shared, so they are appended to
    /// `queries` for the caller to delete.
    virtual void destroy(const osg::GLExtensions& api, std::vector<GLuint>& queries) = 0;

protected:
    /// Returns the steps that bring the replica to the frame, and sets `_position` to just before the first of them.
    StepLog::Steps takeSteps(const std::shared_ptr<const CompiledEffect>& compiled, const Frame& frame);

    /// Appends the columns of those slots that have a particle.
    static void keepLiving(const std::vector<float>& slots, std::size_t texels, int columns,
                           std::vector<float>& living);

    std::uint64_t _position = 0; ///< How much of the log it has played.
    std::uint64_t _shown = 0;    ///< The serial of the frame that it last played.
};

} // namespace osgParticleLesson
