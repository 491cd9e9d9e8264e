#pragma once

#include "textures/KeptTexture.h"

#include <osg/Texture2D>

namespace osgParticleLesson {

/// A texture whose image OSG never rescales, which would spoil data and lose mipmaps. If a picture is larger than
/// OSG_MAX_TEXTURE_SIZE or the driver allows, its finest mipmaps are left out. An image without mipmaps is data, and is
/// loaded whole.
class UnscaledTexture : public KeptTexture<osg::Texture2D> {
public:
    /// The image may be set later.
    UnscaledTexture(osg::Image* image, bool hasMipmaps);
};

} // namespace osgParticleLesson
