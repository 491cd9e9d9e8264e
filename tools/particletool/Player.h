#pragma once

#include "particletool/Commands.h"
#include "particletool/Input.h"
#include "support/Offscreen.h"

namespace particleTools {

/// Applies the options to the input's systems, and updates its scene up to their time, as a viewer would.
/// A frame at that simulation time then shows that moment.
/// `offscreen` is made if the GPU back end needs it, and then runs the frames.
void play(const Input& input, const PlayOptions& options, std::optional<Offscreen>& offscreen);

/// Goes on from the time that it has been played to.
void playOn(const Input& input, double from, double to, bool seeks, std::optional<Offscreen>& offscreen);

} // namespace particleTools
