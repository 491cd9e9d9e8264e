#pragma once

#include "cpu/Pool.h"
#include "sim/RecentBox.h"

namespace osgParticleLesson {

/// What the CPU back end keeps for one emitter.
struct CpuEmitter {
    Pool pool;
    std::uint64_t born = 0;                    ///< Since the last restart.
    std::vector<ChildBirth> pendingChildren{}; ///< Those that triggers have asked for, to be born in its next step.
    std::unique_ptr<RecentBox> trailBox{};     ///< Where its trails may lie. Null if it has none.
};

} // namespace osgParticleLesson
