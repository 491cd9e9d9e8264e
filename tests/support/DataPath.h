#pragma once

#include <cstdlib>
#include <string>

namespace tests {

/// A file of the project's data/ folder. The kit, which runs far from the source, names its copy in a variable.
inline std::string dataPath(const std::string& name) {
    const char* const folder = std::getenv("OSGPARTICLELESSON_DATA");
    return std::string(folder ? folder : SOURCE_DIR "/data") + "/" + name;
}

} // namespace tests
