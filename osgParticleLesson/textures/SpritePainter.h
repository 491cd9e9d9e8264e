#pragma once

#include "model/SpriteKinds.h"

#include <osg/Vec4f>

#include <vector>

namespace osgParticleLesson {

inline constexpr int spriteWidth = 128;

/// One cell of a computed sprite, row by row from the bottom.
std::vector<osg::Vec4f> paintSprite(const SpriteKind& kind, int cell);

} // namespace osgParticleLesson
