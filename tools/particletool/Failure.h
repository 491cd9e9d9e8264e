#pragma once

#include <cerrno>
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

inline void closeOrFail(std::ofstream& file, const std::string& path) {
    file.close();
    if (!file) throw Failure(path + ": error: cannot write it: " + std::generic_category().message(errno));
}

} // namespace particleTools
