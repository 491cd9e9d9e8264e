#pragma once

#include "render/SpriteStyle.h"

#include <osg/StateSet>

namespace osgParticleLesson {

/// The state that every draw of particles starts from: premultiplied blending in the transparent bin. Textures are
/// bound at each draw, on units that the host leaves free.
osg::ref_ptr<osg::StateSet> makeParticleState(const SpriteStyle::Depth& depth);

} // namespace osgParticleLesson
