#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

/// What each command does once its arguments are read. They throw Failure or UsageError.
namespace particleTools {

/// Bad input, or work that could not be done. The message is complete.
struct Failure : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Which particles to play, and how far.
struct PlayOptions {
    std::string file;
    std::string system;
    double time = 0.0;
    std::optional<std::uint32_t> seed;
    unsigned int threads = 0;
    std::string backend;
    std::vector<std::string> settings; ///< NAME=VALUE.
    bool seek = false;
    std::string dump;
};

struct RenderOptions {
    std::string output;
    std::string size = "640x480";
    std::string background;
    int frames = 1;
    std::optional<double> from;
    bool makesSheet = false;
    int columns = 0; ///< 0 for a sheet that is about square.
};

void run(const PlayOptions& options);
/// A negative time stands for the effect's preview time.
void render(PlayOptions options, const RenderOptions& pictures);

/// Returns whether all the files pass.
bool check(const std::vector<std::string>& files, bool strict);

void convert(const std::string& input, const std::string& output, const std::string& system);
void printModules();

} // namespace particleTools
