#include "support/Installation.h"

#include "support/FixedFunction.h"

#include <osgParticleLesson/internal/Paths.h>

#include <osgDB/Registry>

#ifdef _WIN32
#include <windows.h>
#endif

namespace particleTools {
namespace {

namespace fs = std::filesystem;
using osgParticleLesson::internal::fromPath;

fs::path findProgram([[maybe_unused]] const char* programPath) {
#ifdef _WIN32
    std::wstring path(32768, 0); // The longest path that Windows has.
    path.resize(GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size())));
    return path;
#else
    std::error_code error;
    const fs::path program = fs::canonical("/proc/self/exe", error);
    return error ? fs::weakly_canonical(programPath, error) : program;
#endif
}

} // namespace

std::string useInstallation(const char* programPath) {
    emulateIfOsgIsCore();
    const fs::path folder = findProgram(programPath).parent_path();
    const auto beside = [&](const char* path) { return fromPath((folder / path).lexically_normal()); };
    osgDB::Registry::instance()->getLibraryFilePathList().push_front(beside(PLUGINS_FROM_PROGRAMS));
    osgDB::Registry::instance()->getDataFilePathList().push_back(beside(DATA_FROM_PROGRAMS));
    return beside(DATA_FROM_PROGRAMS);
}

} // namespace particleTools
