#pragma once

#include "model/Images.h"

namespace osgParticleLesson {

/// How a texture's alpha is applied to its colours.
enum class AlphaUse {
    Premultiplied, ///< Premultiplied alpha, so a transparent texel cannot tint its neighbours.
    None           ///< Alpha is a channel like the others.
};

/// An RGBA image with a full mipmap chain, which OSG cannot generate in a core profile. It has bytes, or floats if a
/// colour is above 1. Each level is an exact box filter of the image, whatever its size.
osg::ref_ptr<osg::Image> makeMipmapped(Texels texels, AlphaUse alpha);

} // namespace osgParticleLesson
