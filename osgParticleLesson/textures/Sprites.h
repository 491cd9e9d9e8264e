#pragma once

#include "model/SpriteKinds.h"

#include <osg/Image>
#include <osg/Texture>

namespace osgParticleLesson {

/// The texture array whose layers are the cells of every built-in sprite. Only sprites in use are painted and uploaded.
osg::Texture& computedSprites();
int firstLayerOf(const SpriteKind& kind);

/// Returns one of a sprite's cells, with all its mipmaps. paintOnce() must have been called for the sprite.
const osg::Image& cellOf(const SpriteKind& kind, int cell);

/// Call before a sprite is drawn, in any thread. Returns false if a baked sprite cannot be decoded, in which case a
/// plainer one is painted in its place.
bool paintOnce(const SpriteKind& kind);

/// The emitter's sprite, painted. If a plainer one has taken its place, that adds a warning.
const SpriteKind& loadSprite(const EmitterConfig& config, Diagnostics& diagnostics);

} // namespace osgParticleLesson
