#pragma once

#include "render/Material.h"

namespace osgParticleLesson {

/// Prints the emitter's render kernel into the shaders of its primitive. With `hasTable` they draw the order of a pass,
/// and read each particle's instance from a table.
std::shared_ptr<const ShaderFamily> makeArrayShaders(const Material& material, bool hasTable);

/// The shaders that draw sprite records.
std::shared_ptr<const ShaderFamily> makeSpriteShaders(const SpriteStyle& style);

/// The shaders that draw the records of marks.
std::shared_ptr<const ShaderFamily> makeMarkShaders(const SpriteStyle& style);

std::shared_ptr<const ShaderFamily> makeVeilShaders(const SpriteStyle& style);

} // namespace osgParticleLesson
