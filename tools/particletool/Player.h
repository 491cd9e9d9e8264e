#pragma once

#include "particletool/Commands.h"
#include "particletool/Input.h"

namespace particleTools {

/// Applies the options to the input's systems, and updates its scene up to their time, as a viewer would.
/// A frame at that simulation time then shows that moment.
void play(const Input& input, const PlayOptions& options);

} // namespace particleTools
