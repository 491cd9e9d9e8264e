#pragma once

#include <osgParticleLesson/internal/ReplaceFile.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <system_error>

namespace particleTools {

/// Bad input, or work that could not be done. The message is complete.
struct Failure : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Replaces a file, and keeps the old one if that fails. A device or a pipe, such as /dev/stdout, is written directly.
inline void writeOrFail(const std::string& path, const std::string& bytes) {
    std::error_code ignored;
    std::string why;
    if (!std::filesystem::is_other(path, ignored)) why = osgParticleLesson::internal::replaceFile(path, bytes);
    else if (!(std::ofstream(path, std::ios::binary) << bytes << std::flush))
        why = "cannot write it: " + std::generic_category().message(errno);
    if (!why.empty()) throw Failure(path + ": error: " + why);
}

} // namespace particleTools
