#pragma once

#include "gl/Compute.h"
#include "gpu/GpuReport.h"
#include "gpu/StepLog.h"
#include "gpu/compute/ComputeLayout.h"

#include <deque>

namespace osgParticleLesson {

/// Asynchronous readback of counters and hits from a ComputeReplica's control buffer. It never waits for the GPU.
class ComputeReports {
public:
    /// Call after each frame's steps. `last` is the last of them, and `position` is its position in the log. The
    /// control buffer must be bound for dispatching. To save calls, a frame either starts a transfer or receives one,
    /// unless hits are wanted.
    void exchange(const osg::GLExtensions& api, const CompiledEffect& compiled, const ComputeLayout& layout,
                  const LoggedStep& last, std::uint64_t position, GpuReport& report);

    /// Delivers to `report` every transfer that the GPU has finished.
    void receive(const osg::GLExtensions& api, const CompiledEffect& compiled, GpuReport& report);

    void destroy(const osg::GLExtensions& api);

private:
    /// A staging copy of the control buffer, which can be read without stalling once its fence is signalled.
    struct Transfer {
        GLuint buffer = 0;
        std::ptrdiff_t room = 0;
        gl::Fence fence = nullptr;
        bool hasHits = false;
        std::uint64_t position = 0;
        std::int64_t step = 0;
        osg::Vec3d anchor;
    };

    static void unpack(const osg::GLExtensions& api, const CompiledEffect& compiled, const Transfer& transfer,
                       GpuReport& report);

    std::deque<Transfer> _inFlight;
    std::vector<Transfer> _spare;
};

} // namespace osgParticleLesson
