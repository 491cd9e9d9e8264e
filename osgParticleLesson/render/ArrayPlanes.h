#pragma once

#include "cpu/Launcher.h"
#include "cpu/TexelLanes.h"

namespace osgParticleLesson {

/// Writes those columns of an emitter's particles as planes. A plane has four columns, and one texel for each particle.
/// lanes::finishInterleaving() must follow.
void writeArrayPlanes(const Particles& particles, const std::vector<int>& columns, const lanes::Tag& tag,
                      float* target);

/// For each emitter, code that gives only the `seen::Center` of its particles. Get it from CompiledEffect::derived().
struct CenterCode {
    explicit CenterCode(const CompiledEffect& compiled);

    std::vector<Code> emitters;
};

} // namespace osgParticleLesson
