#pragma once

#include "render/ViewItem.h"

namespace osgParticleLesson {

/// What lighting.glsl reads of one item: the way to the shadow map, the sun's direction, and the lamps of effects.
class LightBlock {
public:
    /// The item's frame must have a light.
    static std::size_t texelsFor(const ViewItem& item);

    static void write(const ViewItem& item, const View& view, const host::Lights& lights,
                      const ViewShadows::Map& shadows, float* target);
};

} // namespace osgParticleLesson
