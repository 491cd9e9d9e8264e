#pragma once

#include "model/SpriteKinds.h"

#include <osg/Image>

#include <string_view>

namespace osgParticleLesson {

/// The PNG file of that name in textures/sheets/, which the build puts into the library. It has eight cells to a row.
std::string_view findSpriteSheet(std::string_view name);

/// A baked sprite's cells, with their mipmaps. There are none if osgDB cannot read a PNG file.
std::vector<osg::ref_ptr<osg::Image>> decodeBakedSprite(const SpriteKind& kind);

} // namespace osgParticleLesson
