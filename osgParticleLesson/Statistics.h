#pragma once

#include <osgParticleLesson/Export.h>

namespace osgViewer {
class StatsHandler;
class ViewerBase;
} // namespace osgViewer

namespace osgParticleLesson {

/// Adds three lines to the handler's page of timings: the particles alive, their draw calls, and the milliseconds that
/// the library takes in a frame. The viewer's osg::Stats gets them as "Particles alive", "Particle draw calls" and
/// "Particle time taken", which is in seconds. Call it between frames.
OSGPARTICLELESSON_EXPORT void showStatistics(osgViewer::ViewerBase& viewer, osgViewer::StatsHandler& handler);

} // namespace osgParticleLesson
