#pragma once

#include "gl/Compute.h"
#include "gpu/GpuFrame.h"
#include "gpu/compute/ComputeScope.h"

namespace osgParticleLesson {

/// One instance's particles in one context, updated by playing its StepLog. Its functions may throw GpuRefusal.
class Replica {
public:
    /// The buffer slots that a vertex shader draws.
    struct Drawn {
        GLuint texture = 0;         ///< It is 0 if there are no slots.
        std::size_t firstTexel = 0; ///< The start of the slots, or of their sorted order.
        std::size_t slots = 0;
        std::size_t ringStart = 0; ///< Slots from this one on form a ring buffer.
        std::size_t oldest = 0;    ///< The place of the oldest particle in that ring.
        gl::Commands commands{};   ///< Indirect draws. If there are none, all the slots are drawn.
    };

    /// The columns of each emitter's living particles, one particle after another.
    struct Contents {
        std::vector<std::vector<float>> living;
        Backend::Totals totals;
    };

    virtual ~Replica() = default;

    /// Whether this is the frame that it last played.
    bool shows(const GpuFrame& frame) const { return _shown == frame.serial; }

    /// Brings it up to the frame, at once or by the passes that it returns. The frame must last until they have run.
    virtual ComputeScope::Passes play(osg::State& state, SharedObjects& shared, const Frame& frame) = 0;
    virtual Drawn drawn(std::size_t emitter) const = 0;

    /// Returns the passes that sort those emitters' particles from back to front in a view. There are none if they are
    /// in that order already.
    virtual ComputeScope::Passes sort(const std::vector<std::size_t>& /*emitters*/, const Inputs& /*view*/,
                                      bool /*isOrthographic*/) {
        return {};
    }

    /// The order of the last sort, or nothing if it cannot sort. Each entry is a texel. Its first word is the index of
    /// the particle's first texel, with its emitter's index in `emitters` in the top 4 bits.
    virtual std::optional<Drawn> order() const { return std::nullopt; }

    /// Reads the particles back, which waits for the GPU.
    virtual Contents readBack(osg::State& state) const = 0;

    /// Deletes its GL objects, in any context that shares them. Queries are not shared, so they are appended to
    /// `queries` for the caller to delete.
    virtual void destroy(const osg::GLExtensions& api, std::vector<GLuint>& queries) = 0;

protected:
    /// Returns the steps that bring the replica to the frame, and sets `_position` to just before the first of them.
    StepLog::Steps takeSteps(const std::shared_ptr<const CompiledEffect>& compiled, const Frame& frame);

    /// Appends to `living` the columns of each buffer slot that holds a particle.
    static void keepLiving(const std::vector<float>& slots, std::size_t texels, int columns,
                           std::vector<float>& living);

    std::uint64_t _position = 0; ///< How much of the log it has played.
    std::uint64_t _shown = 0;    ///< The serial of the frame that it last played.
};

} // namespace osgParticleLesson
