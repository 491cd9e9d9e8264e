#pragma once

#include "render/Material.h"

namespace osgParticleLesson {

/// Prints the emitter's render kernel into the shaders of its primitive.
std::shared_ptr<const ShaderFamily> makeArrayShaders(const Material& material);

/// The shaders that draw sprite records.
std::shared_ptr<const ShaderFamily> makeSpriteShaders(const SpriteStyle& style);

} // namespace osgParticleLesson
