#pragma once

#include "base/Frustum.h"
#include "cpu/Detail.h"
#include "sim/Frame.h"

namespace osgParticleLesson {

/// Returns the emitter's particles that may show: those whose pieces reach the frustum, and whose ranks are drawn at
/// those pieces' distances. Unless that is all of them, it writes their blocks to `storage`, which must have room for
/// all.
Particles selectParticles(const Frame& frame, std::size_t emitter, const Vantage& vantage, const Detail& detail,
                          Block* storage);

/// Does the same for the points of a ribbon, of which it keeps about one in each `linkPixels`, and then the detail's
/// share. It keeps the ribbon's ends, both sides of each longer link, and the ends of each piece that is out of view.
Particles selectRibbon(const Frame& frame, std::size_t emitter, const Vantage& vantage, const Detail& detail,
                       float linkPixels, Block* storage);

} // namespace osgParticleLesson
