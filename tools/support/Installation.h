#pragma once

#include <string>

namespace particleTools {

/// Adds this installation's data and plugins to osgDB's paths, wherever it has been moved. Returns the data folder.
std::string useInstallation(const char* programPath);

} // namespace particleTools
