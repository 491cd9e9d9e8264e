#pragma once

#include "render/SpriteStyle.h"

#include <osg/Texture>

namespace osgParticleLesson {

/// The state that every draw of particles starts from: premultiplied blending in the transparent bin. `sprite` may be
/// null.
osg::ref_ptr<osg::StateSet> makeParticleState(osg::Program& shader, osg::Texture* sprite,
                                              const SpriteStyle::Depth& depth);

} // namespace osgParticleLesson
