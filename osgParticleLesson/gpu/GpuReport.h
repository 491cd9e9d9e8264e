#pragma once

#include <osgParticleLesson/Simulation.h>

#include <osg/BoundingBox>

#include <mutex>

namespace osgParticleLesson {

/// A mailbox from graphics contexts to an instance: driver support, readbacks and hits. Any thread may call it.
class GpuReport {
public:
    /// Whether and how a driver can run an effect.
    struct DriverSupport {
        std::string refusal; ///< Why a driver cannot run the effect, or empty.
        bool isSoftware = false;
        bool hasCompute = false;
    };

    /// The bounds and speeds of the particles after one step, as the GPU measured them.
    struct Readback {
        struct Emitter {
            osg::BoundingBoxd box; ///< In the emitter's space.
            double speed = 0.0;    ///< The highest speed of any particle.
            double acceleration = 0.0;
            std::uint32_t dropped = 0; ///< 1 + the log position of the last step that dropped a birth, or 0.
        };

        std::uint64_t position = 0; ///< The step's position in the log.
        std::int64_t step = 0;
        std::vector<Emitter> emitters;
    };

    /// A report for another instance of the node, which shares only the driver's support with this one.
    std::shared_ptr<GpuReport> makeSibling() const;

    /// Merges in one context's DriverSupport. The first refusal is kept, and so is the least capable driver.
    void give(const DriverSupport& support);
    std::optional<DriverSupport> support() const;

    /// Adds one step's hits. Every context finds the same hits, so all but the first delivery of a step are ignored.
    void deliver(std::uint64_t logPosition, std::vector<Hit> hits);
    std::vector<Hit> takeHits();

    /// Keeps the readback if it is of a later step than the one that is held.
    void deliver(Readback readback);
    std::shared_ptr<const Readback> readback() const;

private:
    struct Driver {
        std::mutex mutex;
        std::optional<DriverSupport> support;
    };

    std::shared_ptr<Driver> _driver = std::make_shared<Driver>();
    mutable std::mutex _mutex;
    std::vector<Hit> _hits;
    std::shared_ptr<const Readback> _readback;
    std::uint64_t _delivered = 0;
};

} // namespace osgParticleLesson
