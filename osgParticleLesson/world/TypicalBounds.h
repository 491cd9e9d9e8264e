#pragma once

#include "kernel/CompiledEffect.h"

#include <osg/BoundingBox>

namespace osgParticleLesson {

/// Where most of each emitter's particles go, from a short run with a few particles. It gives a node a bound, and so a
/// viewer a home position, before any particle is born. Get it from CompiledEffect::derived().
struct TypicalBounds {
    explicit TypicalBounds(const CompiledEffect& compiled);

    std::vector<osg::BoundingBoxd> cores; ///< Of each emitter's positions, with the default parameters.
    /// For each emitter, the alpha times the area of a typical particle, over the square of its Reach::radius. Each
    /// particle counts by that product itself, as it does towards the noise of leaving some out.
    std::vector<double> coverages;

    osg::BoundingBox all; ///< Of what they draw.
};

} // namespace osgParticleLesson
