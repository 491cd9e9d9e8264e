#pragma once

#include "model/Images.h"

namespace osgParticleLesson {

/// How a texture's colours stand to its alpha.
enum class AlphaUse {
    Premultiplied, ///< Colours are multiplied by alpha, so a transparent texel cannot tint its neighbours.
    Weight,        ///< Colours are stored as they are, and are weighted by alpha only in making the mipmaps.
    None           ///< Alpha is a channel like the others.
};

/// RGBA bytes, or floats if a colour is above 1, with all their mipmaps, which OSG cannot generate in a core profile.
/// Each texel of a level is the mean of just the area that it covers, whatever the image's size.
osg::ref_ptr<osg::Image> makeMipmapped(Texels texels, AlphaUse alpha);

} // namespace osgParticleLesson
