#pragma once

#include "render/Material.h"

namespace osgParticleLesson {

/// Prints the emitter's render kernel into the shaders of its primitive.
osg::ref_ptr<osg::Program> makeArrayShader(const Material& material);

/// The shaders that draw sprite records.
osg::ref_ptr<osg::Program> makeSpriteShader(const SpriteStyle& style);

} // namespace osgParticleLesson
