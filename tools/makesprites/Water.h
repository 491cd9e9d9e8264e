#pragma once

#include "makesprites/Volume.h"

/// Sprites of water that flies along +Y. They are laid out as drawLit() does it. `phase` picks one of eight.
namespace sprites {

/// A sheet that tears into holes, ligaments and drops towards its top.
Picture waterSheet(float phase);

/// A scatter of drops, each drawn out by its motion.
Picture drops(float phase);

} // namespace sprites
