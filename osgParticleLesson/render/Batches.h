#pragma once

#include "kernel/CompiledEffect.h"

namespace osgParticleLesson {

/// Emitters that share a drawable, by their indices.
using Batch = std::vector<std::size_t>;

inline constexpr std::size_t largestBatch = 16;

/// Whether it draws rectangles with premultiplied blending, as sprite records do.
bool isPlainBillboard(const CompiledEmitter& emitter);
bool isPlainRibbon(const CompiledEmitter& emitter);

/// Batches the billboards that could share a material, if any of them needs sorting. Every other visible emitter is a
/// batch of its own.
std::vector<Batch> findBatches(const CompiledEffect& compiled);

} // namespace osgParticleLesson
