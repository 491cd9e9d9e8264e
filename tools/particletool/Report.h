#pragma once

#include "particletool/Input.h"

/// The living particles of an input, in the coordinates of its scene.
namespace particleTools {

/// One line of JSON.
std::string summarize(const Input& input, double time);

/// One row of CSV for each particle. Throws Failure.
void writeDump(const Input& input, const std::string& path);

} // namespace particleTools
