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
    std::vector<std::string> settings; ///< Each sets a parameter, as NAME=VALUE.
    bool seek = false;
    std::string dump;
};

/// Applies the options to the input's systems, and updates its scene up to `options.time`, as a viewer would. If the
/// GPU back end needs a context, `offscreen` is created and runs the frames.
void play(const Input& input, const PlayOptions& options, std::optional<Offscreen>& offscreen);

/// Plays on from the time `from`, which the input has reached, to `to`. Both are in seconds.
void playOn(const Input& input, double from, double to, bool seeks, std::optional<Offscreen>& offscreen);

} // namespace particleTools
