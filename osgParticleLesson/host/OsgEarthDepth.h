#pragma once

#include "host/HostDepth.h"

namespace osgParticleLesson::host {

/// Whether osgEarth's LogarithmicDepthBuffer has been installed in this program, which keeps its name afterwards.
inline bool mayHaveOsgEarthCurve(const osg::StateAttribute& program) { return program.getName() == "Log Depth Buffer"; }

/// The curve of any LogarithmicDepthBuffer above the drawable.
DepthCurve findOsgEarthCurve(osg::State& state);

} // namespace osgParticleLesson::host
