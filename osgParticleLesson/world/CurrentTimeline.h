#pragma once

#include "base/FloatMode.h"
#include "sim/Timeline.h"

namespace osgParticleLesson {

/// A timeline, for the length of one call by a host. Any steps that its node has deferred are taken first, and the
/// thread has the StandardFloatMode meanwhile.
class CurrentTimeline {
public:
    explicit CurrentTimeline(Timeline& timeline) : _timeline(timeline) {
        if (DeferredSteps* const deferred = timeline.deferredSteps()) deferred->takeDueSteps();
    }

    Timeline* operator->() const { return &_timeline; }
    Timeline& operator*() const { return _timeline; }

private:
    StandardFloatMode _mode;
    Timeline& _timeline;
};

} // namespace osgParticleLesson
