#pragma once

#include "model/Images.h"

namespace osgParticleLesson {

/// How a texture's colours stand to its alpha.
enum class AlphaUse {
    Premultiplied, ///< No filter then lets a clear texel tint its neighbours.
    Weight,        ///< They are stored plain, and weighted by alpha only in making the mipmaps.
    None           ///< Alpha is a channel like the others.
};

/// RGBA bytes, or floats if a colour is above 1, with all their mipmaps, which OSG cannot generate in a core profile.
/// Each texel of a level is the mean of just the area that it covers, whatever the image's size.
osg::ref_ptr<osg::Image> makeMipmapped(Texels texels, AlphaUse alpha);

} // namespace osgParticleLesson
