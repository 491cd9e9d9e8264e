#pragma once

#include "particletool/Failure.h"
#include "particletool/Player.h"

/// What each command does once its arguments are read. They throw Failure or UsageError.
namespace particleTools {

struct RenderOptions {
    std::string output;
    std::string size = "640x480";
    std::string background;
    std::string sun; ///< These five are numbers as they were typed, or empty.
    std::string wind;
    std::string velocity;
    std::string eye;
    std::string target;
    std::optional<double> ground; ///< Metres below the effect.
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

struct ConvertOptions {
    bool packs = false;     ///< Whether the output holds its textures and models.
    bool makesNode = false; ///< Whether its root is a node, even if the input's is not.
};

void convert(const std::string& input, const std::string& output, const std::string& system,
             const ConvertOptions& form);
void printModules();

} // namespace particleTools
