#pragma once

#include "kernel/Program.h"

#include <osg/BoundingBox>

namespace osgParticleLesson {

/// Where most of each emitter's particles go, from a short run of a few. It gives a node a bound, and so a viewer
/// a home position, before any particle is born. For Program::derived().
struct Estimate {
    explicit Estimate(const Program& program);

    std::vector<osg::BoundingBoxd> bounds;
};

} // namespace osgParticleLesson
