#pragma once

#include "kernel/CompiledEffect.h"

namespace osgParticleLesson {

/// Emitters that share a drawable, by their indices.
using Batch = std::vector<std::size_t>;

inline constexpr std::size_t largestBatch = 16;

/// Whether it draws rectangles with premultiplied blending, as sprite records do.
bool isPlainBillboard(const CompiledEmitter& emitter);

/// With `sorts`, billboards that could share a material are batched, if any of them is to be sorted. Every other
/// emitter that shows is a batch of its own.
std::vector<Batch> findBatches(const CompiledEffect& compiled);

} // namespace osgParticleLesson
