#pragma once

#include "makesprites/Volume.h"

#include <string>

namespace sprites {

/// One cell of a sprite that is painted in two dimensions.
Picture paintFlat(const std::string& name, int cell);

} // namespace sprites
