#pragma once

#include "particletool/Input.h"

/// These functions report the living particles of an input, in the coordinates of its scene.
namespace particleTools {

/// Returns the summary that `run` prints, as one line of JSON.
std::string summarize(const Input& input, double time);

/// Writes a CSV file with one row for each particle. Throws Failure.
void writeDump(const Input& input, const std::string& path);

} // namespace particleTools
