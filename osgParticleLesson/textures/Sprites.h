#pragma once

#include "model/SpriteKinds.h"

#include <osg/Image>
#include <osg/Texture>

namespace osgParticleLesson {

/// The cells of every computed sprite, as the layers of one array. Only those that are in use are painted and uploaded.
osg::Texture& computedSprites();
int firstLayerOf(const SpriteKind& kind);

/// Returns one of a sprite's cells, with all its mipmaps. paintOnce() must have been called for the sprite.
const osg::Image& cellOf(const SpriteKind& kind, int cell);

/// Call before a sprite is drawn, in any thread. False if it is baked and cannot be decoded, and a plainer one stands
/// in.
bool paintOnce(const SpriteKind& kind);

} // namespace osgParticleLesson
