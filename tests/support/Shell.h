#pragma once

#include "support/Effects.h"

#include <sys/wait.h>

namespace tests {

struct Outcome {
    int status = 0;
    std::string out;
    std::string error;
};

/// Runs a bash script in `folder`.
inline Outcome runScript(const TemporaryFolder& folder, const std::string& script) {
    folder.write("script.sh", script);
    const int status = std::system(("cd '" + folder / "" + "' && bash script.sh >out.txt 2>error.txt").c_str());
    return {WEXITSTATUS(status), readText(folder / "out.txt"), readText(folder / "error.txt")};
}

} // namespace tests
