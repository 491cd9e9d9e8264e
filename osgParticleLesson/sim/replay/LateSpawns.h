#pragma once

#include "sim/replay/Playhead.h"

namespace osgParticleLesson {

/// If nothing but late spawns has changed in the steps that a playhead has taken, this plays those spawns alone, and
/// gives it their particles. The result is that of a whole replay, to the bit. Where it would not be, or the spawns are
/// over `mostSteps` old, this changes nothing and returns false.
bool addLateSpawns(Playhead& playhead, Record& record, const Record::Change& change, std::int64_t mostSteps);

} // namespace osgParticleLesson
