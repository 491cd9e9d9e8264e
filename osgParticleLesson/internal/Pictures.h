#pragma once

#include <osgParticleLesson/EmitterConfig.h>

#include <osg/Image>

/// Pictures for editors to show. They have RGBA bytes that are not premultiplied, and their bottom row first.
namespace osgParticleLesson::internal {

/// The first cell of a computed sprite. Null for an unknown name.
OSGPARTICLELESSON_EXPORT osg::ref_ptr<osg::Image> pictureOfSprite(const std::string& name);

/// The image that a field such as `texture` names or holds. Null if it cannot be read, or only a GL driver decodes it.
OSGPARTICLELESSON_EXPORT osg::ref_ptr<osg::Image> pictureOfFile(const EmitterConfig& emitter, const std::string& field);

} // namespace osgParticleLesson::internal
