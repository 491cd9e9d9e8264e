#include "particletool/Commands.h"

#include "particletool/Player.h"
#include "particletool/Report.h"
#include "support/Offscreen.h"

#include <osgParticleLesson/Files.h>

#include <osgDB/FileNameUtils>
#include <osgDB/Registry>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <iostream>
#include <sstream>

namespace particleTools {
namespace {

using namespace osgParticleLesson;

std::pair<int, int> parseSize(const std::string& size) {
    constexpr int largestSide = 16384;
    std::istringstream text(size);
    int width = 0;
    int height = 0;
    char separator = 0;
    text >> width >> separator >> height;
    if (!text || !text.eof() || separator != 'x' || std::min(width, height) < 1 ||
        std::max(width, height) > largestSide)
        throw UsageError("--size takes WIDTHxHEIGHT, each from 1 to " + std::to_string(largestSide) + ", not '" + size +
                         "'");
    return {width, height};
}

void writePng(osg::Image& image, const std::string& path) {
    for (unsigned int alpha = 3; alpha < image.getTotalSizeInBytes(); alpha += 4) image.data()[alpha] = 255;
    osgDB::ReaderWriter* writer = osgDB::Registry::instance()->getReaderWriterForExtension("png");
    std::ostringstream bytes;
    if (!writer || !writer->writeImage(image, bytes).success())
        throw Failure(path + ": error: OpenSceneGraph's PNG plugin is missing");
    std::ofstream file(path, std::ios::binary);
    file << bytes.str();
    file.close();
    if (!file) throw Failure(path + ": error: cannot write it: " + std::generic_category().message(errno));
}

} // namespace

void run(const PlayOptions& options) {
    const Input input(options.file, options.system);
    std::optional<Offscreen> offscreen;
    play(input, options, offscreen);
    if (!options.dump.empty()) writeDump(input, options.dump);
    std::cout << summarize(input, options.time) << '\n';
}

void render(PlayOptions options, const std::string& output, const std::string& size) {
    const auto [width, height] = parseSize(size);
    if (osgDB::getLowerCaseFileExtension(output) != "png")
        throw UsageError("--output must end in .png, unlike '" + output + "'");
    const Input input(options.file, options.system);
    if (options.time < 0.0) options.time = input.previewTime();
    std::optional<Offscreen> offscreen(std::in_place, width, height);
    play(input, options, offscreen);
    offscreen->show(input.scene);
    writePng(*offscreen->capture(options.time), output);
    if (!options.dump.empty()) writeDump(input, options.dump);
}

bool check(const std::vector<std::string>& files, bool strict) {
    bool passed = true;
    for (const std::string& file : files) {
        try {
            const Input input(file);
            for (const osg::ref_ptr<ParticleNode>& node : input.systems) {
                std::string name = input.nameOf(*node);
                std::replace_if(
                    name.begin(), name.end(), [](unsigned char each) { return each < ' '; }, ' ');
                std::cout << name << '\n';
            }
            passed = passed && !(strict && input.hasWarnings);
        } catch (const Failure& failure) {
            std::cerr << failure.what() << '\n';
            passed = false;
        }
    }
    return passed;
}

void convert(const std::string& input, const std::string& output, const std::string& system) {
    Input loaded(input, system);
    if (system.empty()) loaded.object = loadFile(input).object; // As it was before an update moved its animations.
    const bool takesOneOut = !system.empty() && loaded.object->asNode();
    const Diagnostics diagnostics = saveFile(takesOneOut ? *loaded.systems[0] : *loaded.object, output);
    if (hasErrors(diagnostics)) throw Failure(toString(diagnostics));
}

} // namespace particleTools
