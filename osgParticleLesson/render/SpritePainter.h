#pragma once

#include <osg/Vec4f>

#include <string>
#include <vector>

namespace osgParticleLesson {

inline constexpr int spriteWidth = 128;

/// One cell of a computed sprite, row by row from the bottom.
std::vector<osg::Vec4f> paintSprite(const std::string& name, int cell);

} // namespace osgParticleLesson
