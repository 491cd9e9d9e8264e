#include "support/Installation.h"

#include <osgDB/Registry>

#include <filesystem>

namespace particleTools {

std::string useInstallation(const char* programPath) {
    namespace fs = std::filesystem;
    std::error_code error;
    fs::path program = fs::canonical("/proc/self/exe", error);
    if (error) program = fs::weakly_canonical(programPath, error);
    const auto beside = [&](const char* path) { return (program.parent_path() / path).lexically_normal().string(); };
    osgDB::Registry::instance()->getLibraryFilePathList().push_front(beside(LIBRARIES_FROM_PROGRAMS));
    osgDB::Registry::instance()->getDataFilePathList().push_back(beside(DATA_FROM_PROGRAMS));
    return beside(DATA_FROM_PROGRAMS);
}

} // namespace particleTools
