#pragma once

#include "kernel/CompiledEffect.h"

namespace osgParticleLesson {

/// Emitters that are drawn with one call, by their indices.
using Batch = std::vector<std::size_t>;

inline constexpr std::size_t largestBatch = 16;

bool wantsSorting(const CompiledEmitter& emitter);

/// With `sorts`, billboards that could share a material are batched, if any of them is to be sorted. Every other
/// emitter that shows is a batch of its own.
std::vector<Batch> findBatches(const CompiledEffect& compiled, bool sorts);

} // namespace osgParticleLesson
