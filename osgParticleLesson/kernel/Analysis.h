#pragma once

#include "kernel/Program.h"

#include <osg/BoundingBox>

/// What can be known of an effect without running it.
namespace osgParticleLesson {

std::vector<Interval> findColumnRanges(const Program& program, const EmitterProgram& emitter);

/// How far back the state at any moment depends on the past.
struct Window {
    double longestLife = 0.0; ///< Seconds.
    double mostAlive = 0.0;   ///< Over all emitters.
    bool isExact = true;      ///< False if earlier births matter too, as when a pool overfills or is refilled.
};

Window findWindow(const Program& program, const ParameterValues& values);

/// Where a particle can be drawn, measured from its position.
struct Reach {
    osg::BoundingBoxd offset; ///< In the emitter's coordinates.
    double travel = 0.0;      ///< The distance drawn ahead of a step, for each unit of speed.
    double radius = 0.0;      ///< In the emitter's units.
};

Reach findReach(const Program& program, const EmitterProgram& emitter, const ParameterValues& values);

} // namespace osgParticleLesson
