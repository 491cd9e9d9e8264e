#pragma once

#include "base/FloatMode.h"
#include "sim/Timeline.h"
#include "sim/TimelineOwner.h"

namespace osgParticleLesson {

/// A timeline, for the length of one call by a host. Any steps that its node has deferred are taken first, and the
/// thread has the StandardFloatMode meanwhile.
class CurrentTimeline {
public:
    explicit CurrentTimeline(TimelineOwner& owner) : _timeline(owner.timeline()) { owner.takeDueSteps(); }

    Timeline* operator->() const { return &_timeline; }
    Timeline& operator*() const { return _timeline; }

private:
    StandardFloatMode _mode;
    Timeline& _timeline;
};

} // namespace osgParticleLesson
