#pragma once

#include "kernel/Inputs.h"
#include "sim/Block.h"
#include "sim/EyeNotes.h"

#include <osg/BoundingSphere>

#include <optional>

namespace osgParticleLesson {

class GpuReport;

/// What a frame of the GPU back end has in place of blocks.
struct FrameOnGpu {
    virtual ~FrameOnGpu() = default;
};

/// The light of the scene that a frame belongs to, which the renderer defines.
struct FrameLight {
    virtual ~FrameLight() = default;
};

/// All that drawing needs of one instance in one update. It does not change while it is published.
struct Frame : slabs::Allocated {
    /// Where one emitter's blocks end among `blocks`, and how many particles they have.
    struct Emitter {
        std::uint32_t end;
        std::uint32_t count;
    };

    /// What a view needs to know of one emitter to choose its detail. Lengths are in the node's coordinates.
    struct Extent {
        osg::BoundingSphere sphere; ///< Holds all that it draws. It is not valid for weather, or with no particles.
        float margin = 0.0F;        ///< How far beyond a block's sphere it may draw.
        float coverage = 0.0F;      ///< The alpha times the area of a typical particle.
        std::uint32_t count = 0;    ///< Its particles, which on the GPU is an estimate.
    };

    /// The budget that it is drawn under.
    struct Budget {
        const void* owner = nullptr; ///< Tells one budget from another. It is null for none.
        osg::Vec2f limits{};         ///< Particles and pixels; 0 stands for no limit.
        float priority = 1.0F;
    };

    /// The emitter's particles, or its sample of those on the GPU. It is empty if the frame has neither.
    Particles particlesOf(std::size_t emitter) const {
        if (isBlank || emitters.empty()) return {};
        const std::uint32_t first = emitter == 0 ? 0 : emitters[emitter - 1].end;
        return {{blocks.data() + first, emitters[emitter].end - first}, emitters[emitter].count};
    }

    /// The place in the world that stands for all its particles.
    osg::Vec3d place() const { return inputs.focus().value_or(localToWorld.getTrans()); }

    bool isBlank = false; ///< Whether it is from before the node's start time, and so shows nothing.
    bool hasScenery = false;
    bool isMoving = false;      ///< Whether its node is.
    float sampleWeight = 1.0F;  ///< How many particles each in `blocks` stands for.
    double time = 0.0;          ///< The effect's.
    std::uint64_t instance = 0; ///< The number under which draws report on its instance.
    std::uint32_t rankSeed = 0; ///< Chooses the particles that thinning keeps.
    Budget budget;
    Weather weather;
    slabs::Vector<Extent> extents;
    slabs::Vector<Emitter> emitters;
    slabs::Vector<Block> blocks;
    std::shared_ptr<const void> storage; ///< Keeps the blocks' pools alive.
    std::shared_ptr<const CompiledEffect> compiled;
    std::unique_ptr<FrameOnGpu> onGpu;

    /// If this is not null, each draw tells it whether the driver could run the effect.
    std::shared_ptr<GpuReport> reportAwaitingSupport;

    Inputs inputs;
    osg::Matrixd localToWorld;
    osg::Matrixd worldToLocal;
    std::shared_ptr<const Globe> globe;

    std::shared_ptr<const FrameLight> light; ///< Null unless the effect gives light or has volume shading.
    std::shared_ptr<const EyeNotes> eyes;    ///< Null unless the effect needs them.
};

} // namespace osgParticleLesson
