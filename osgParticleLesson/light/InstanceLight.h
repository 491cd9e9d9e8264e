#pragma once

#include "light/Lamp.h"
#include "light/Silhouette.h"
#include "sim/Frame.h"

#include <atomic>

namespace osgParticleLesson {

/// One instance's part in a scene's light, in one frame.
struct InstanceLight {
    struct Source {
        InstanceLight* light;
        const Frame* frame;
    };

    /// Notes the frames of instances of one effect, and sums their flames into lamps. It takes at most a few thousand
    /// flames from each emitter of each, which stand for the rest.
    static void read(Span<const Source> sources, const std::vector<Silhouette>& silhouettes);

    /// The frame whose particles cast shadows. The instance sets it to null if that is withdrawn.
    std::atomic<const Frame*> frame{nullptr};
    const std::vector<Silhouette>* silhouettes = nullptr;

    slabs::Vector<Lamp> lamps; ///< One for each cluster of its flames, in the world.
};

} // namespace osgParticleLesson
