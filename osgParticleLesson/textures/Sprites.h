#pragma once

#include "model/SpriteKinds.h"

#include <osg/Image>
#include <osg/Texture>

namespace osgParticleLesson {

/// The texture array whose layers are the cells of every built-in sprite. Only sprites in use are loaded and uploaded.
osg::Texture& builtInSprites();
int firstLayerOf(const SpriteKind& kind);

/// Returns one of a sprite's cells, with all its mipmaps. The sprite must have been loaded.
const osg::Image& cellOf(const SpriteKind& kind, int cell);

/// Decompresses those that are not loaded yet, over all cores. Any thread may call it.
void loadSprites(const std::vector<const SpriteKind*>& kinds);

/// The emitter's sprite, loaded.
const SpriteKind& loadSprite(const EmitterConfig& config);

} // namespace osgParticleLesson
