#pragma once

#include "sim/replay/Record.h"

namespace osgParticleLesson {

/// The latest moment that has been recorded, while the present is before it. It may lie within a step, so it completes
/// the record's path.
struct RecordEnd {
    /// Where the node was at a time up to the end.
    osg::Matrixd placementAt(const Record& record, double when) const;

    /// Whether the host's placement at `when` repeats the recorded path, but for rounding or a late frame. `frame` is
    /// the seconds that a frame takes.
    bool isOnPath(const Record& record, const osg::Matrixd& given, double when, double frame) const;

    double time = 0.0;
    osg::Matrixd placement;
    bool hasHostMoved = false;    ///< Whether the placement has changed since the clock last went back.
    bool isHostElsewhere = false; ///< Whether the last advance's placement was off the recorded path.
};

} // namespace osgParticleLesson
