#pragma once

#include "gpu/GpuReport.h"
#include "gpu/StepLog.h"
#include "sim/Timeline.h"

namespace osgParticleLesson {

class GpuBackend;

/// What a frame of the GPU back end holds in place of particles: how far each context must play the log of steps.
struct GpuFrame : FrameOnGpu {
    /// The frame must be one of the GPU back end's.
    static const GpuFrame& of(const Frame& frame) { return static_cast<const GpuFrame&>(*frame.onGpu); }

    std::shared_ptr<const StepLog> log;
    std::shared_ptr<GpuReport> report; ///< Where contexts send their hits and refusals.
    std::uint64_t serial = 0;          ///< It rises with each frame of the log, from 1.
    std::uint64_t end = 0;             ///< The log's length when the frame was filled.

    /// The births between the last step and the frame's time, for each emitter.
    std::vector<std::vector<Births>> coming;

    /// The frame of a log that is being rebuilt, and will take this one's place. It is usually null.
    std::unique_ptr<Frame> rebuild;

    /// The point to which a context seeks if it has missed more steps than the log keeps.
    Timeline::SeekPoint seekPoint;

    /// Makes the back end that logs the steps of that seek.
    std::unique_ptr<GpuBackend> (*makeBackend)(const std::shared_ptr<const CompiledEffect>&) = nullptr;
};

} // namespace osgParticleLesson
