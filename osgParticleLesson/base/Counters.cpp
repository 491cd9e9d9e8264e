#include "base/Counters.h"

#include <osgParticleLesson/internal/WorkCounts.h>

namespace osgParticleLesson {

internal::WorkCounts internal::countWork(const std::function<void()>& work) {
    counters::kernelLaunches = counters::bytesUploaded = 0;
    counters::areOn = true;
    work();
    counters::areOn = false;
    return {counters::kernelLaunches, counters::bytesUploaded};
}

} // namespace osgParticleLesson
