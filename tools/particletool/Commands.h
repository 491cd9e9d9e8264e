#pragma once

#include "particletool/Failure.h"
#include "particletool/Player.h"

/// These functions run the commands once their arguments are parsed. They throw Failure or UsageError.
namespace particleTools {

/// The arguments of `render`. Sizes, colours and vectors are text as it was typed, and empty text stands for the
/// default.
struct RenderOptions {
    std::string output;
    std::string size = "640x480";
    std::string background;
    std::string sun;
    std::string wind;
    std::string windFile;
    std::string place; ///< The effect's, in that file.
    std::string velocity;
    std::string eye;
    std::string target;
    std::optional<double> fieldOfView;
    std::optional<double> ground; ///< The ground's depth below the effect, in metres.
    std::optional<double> sea;    ///< The height of its waves, in metres.
    int frames = 1;
    std::optional<double> from;
    bool makesSheet = false;
    int columns = 0; ///< With 0, the sheet has about as many columns as rows.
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
