#pragma once

#include "render/Material.h"

namespace osgParticleLesson {

/// Prints the members' render kernels into the shaders of their primitive.
osg::ref_ptr<osg::Program> makeShader(const Material& material);

} // namespace osgParticleLesson
