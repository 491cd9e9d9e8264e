#pragma once

#include <osg/Texture>

namespace osgParticleLesson {

/// A cube of inverted Worley noise, which repeats after four billows. Red, green and blue hold a quarter of its
/// gradient, and alpha its value, each plus 128/255. The value has a mean of 0 and a standard deviation of 0.2.
/// It is made on first use.
osg::Texture& billowNoise();

} // namespace osgParticleLesson
