#pragma once

#include "particletool/Input.h"
#include "support/Offscreen.h"

#include <optional>

namespace particleTools {

/// Which particles to play, and how far.
struct PlayOptions {
    std::string file;
    std::string system;
    double time = 0.0;
    std::optional<std::uint32_t> seed;
    unsigned int threads = 0;
    std::string backend;
    std::vector<std::string> settings; ///< NAME=VALUE.
    bool seek = false;
    std::string dump;
};

/// Applies the options to the input's systems, and updates its scene up to their time, as a viewer would.
/// A frame at that simulation time then shows that moment.
/// `offscreen` is made if the GPU back end needs it, and then runs the frames.
void play(const Input& input, const PlayOptions& options, std::optional<Offscreen>& offscreen);

/// Goes on from the time that it has been played to.
void playOn(const Input& input, double from, double to, bool seeks, std::optional<Offscreen>& offscreen);

} // namespace particleTools
