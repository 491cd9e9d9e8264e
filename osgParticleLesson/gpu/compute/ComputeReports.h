#pragma once

#include "gl/Compute.h"
#include "gpu/GpuReport.h"
#include "gpu/StepLog.h"
#include "gpu/compute/ComputeLayout.h"

#include <deque>

namespace osgParticleLesson {

/// Asynchronous readback of counters and hits from the control buffers of a context's replicas. Those that step
/// together share one buffer and one fence. It never waits for the GPU.
class ComputeReports {
public:
    /// One replica's share of a transfer. The last three members are those of its last step.
    struct Part {
        std::shared_ptr<const CompiledEffect> compiled;
        std::shared_ptr<GpuReport> report;
        GLuint control = 0;
        std::ptrdiff_t counterBytes = 0; ///< The hits follow them.
        bool hasHits = false;
        std::uint64_t position = 0;
        std::int64_t step = 0;
        osg::Vec3d anchor;
    };

    /// Adds a part to the next transfer, and sets `lastTransfer` to the number of that. To save calls, counters with no
    /// hits are left out while the replica's last transfer is in flight.
    void request(Part part, std::uint64_t& lastTransfer);

    /// Delivers every transfer that the GPU has finished, and starts the next. Call it after a barrier.
    void exchange(const osg::GLExtensions& api);

    void destroy(const osg::GLExtensions& api);

private:
    /// A staging buffer with the counters of all its parts, and then their hits. It can be read with no stall once its
    /// fence is signalled.
    struct Transfer {
        GLuint buffer = 0;
        std::ptrdiff_t room = 0;
        gl::Fence fence = nullptr;
        std::vector<Part> parts;
    };

    void send(const osg::GLExtensions& api);
    static void unpack(const osg::GLExtensions& api, const Transfer& transfer);

    std::vector<Part> _requested;
    std::deque<Transfer> _inFlight;
    std::vector<Transfer> _spare;
    std::uint64_t _received = 0; ///< How many transfers.
};

} // namespace osgParticleLesson
