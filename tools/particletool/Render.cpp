#include "particletool/Commands.h"
#include "particletool/Environment.h"
#include "particletool/Input.h"
#include "particletool/Player.h"
#include "particletool/Report.h"
#include "support/Animation.h"

#include <osgDB/FileNameUtils>
#include <osgDB/Registry>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <sstream>
#include <utility>

namespace particleTools {
namespace {

using namespace osgParticleLesson;

constexpr int largestSide = 16384;

std::pair<int, int> parseSize(const std::string& size) {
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
    writeOrFail(path, bytes.str());
}

/// Numbers a file name, so that `out.png` becomes `out-0001.png` for frame 0.
std::string numbered(const std::string& path, int frame) {
    const std::string number = std::to_string(frame + 1);
    return osgDB::getNameLessExtension(path) + "-" + std::string(4 - number.size(), '0') + number + "." +
           osgDB::getFileExtension(path);
}

} // namespace

void render(PlayOptions options, const RenderOptions& pictures) {
    const auto [width, height] = parseSize(pictures.size);
    const std::string extension = osgDB::getLowerCaseFileExtension(pictures.output);
    if (extension != "png" && extension != "webp")
        throw UsageError("--output must end in .png, or for an animation in .webp, unlike '" + pictures.output + "'");
    if (extension == "webp" && pictures.makesSheet) throw UsageError("--sheet needs an output that ends in .png");
    Environment environment(pictures);
    const int columns =
        std::min(pictures.columns > 0 ? pictures.columns : static_cast<int>(std::ceil(std::sqrt(pictures.frames))),
                 pictures.frames);
    const int rows = (pictures.frames + columns - 1) / columns;
    if (pictures.makesSheet && std::max(columns * width, rows * height) > largestSide)
        throw UsageError("--sheet would be more than " + std::to_string(largestSide) +
                         " pixels wide or high; use a smaller --size");

    Input input(options.file, options.system);
    environment.surround(input, options.seek);
    const double end = options.time < 0.0 ? input.previewTime() : options.time;
    const double start = pictures.frames == 1 ? end : pictures.from.value_or(end / pictures.frames);
    if (start > end) throw UsageError("--from must not be later than --time");
    std::optional<Offscreen> offscreen(std::in_place, width, height);

    // Streaks depend on the camera's velocity, which is measured between two frames.
    options.time = pictures.velocity.empty() ? start : std::max(start - 1e-3, 0.0);
    play(input, options, offscreen);
    offscreen->viewer().setSceneData(input.scene);

    // The ground reaches the horizon, and must not push the near plane out.
    offscreen->viewer().getCamera()->setNearFarRatio(
        pictures.ground || pictures.sea ? 2e-5 : offscreen->viewer().getCamera()->getNearFarRatio());
    const double aspect = static_cast<double>(width) / height;

    if (options.time < start) {
        offscreen->setView(environment.viewAt(options.time, aspect));
        offscreen->viewer().frame(options.time);
    }

    std::optional<Animation> animation;
    if (extension == "webp") animation.emplace(width, height, (end - start) / std::max(pictures.frames - 1, 1));
    const osg::ref_ptr sheet = new osg::Image;
    if (pictures.makesSheet) {
        sheet->allocateImage(columns * width, rows * height, 1, GL_RGBA, GL_UNSIGNED_BYTE);
        std::fill_n(sheet->data(), sheet->getTotalSizeInBytes(), 0);
    }
    for (int frame = 0; frame < pictures.frames; ++frame) {
        const double time = start + (end - start) * frame / std::max(pictures.frames - 1, 1);
        if (time > options.time) playOn(input, std::exchange(options.time, time), time, options.seek, offscreen);
        offscreen->setView(environment.viewAt(time, aspect));
        const osg::ref_ptr<osg::Image> image = offscreen->capture(time);
        if (animation) animation->add(image->data(0, height - 1), -4 * width);
        else if (pictures.makesSheet)
            sheet->copySubImage(frame % columns * width, (rows - 1 - frame / columns) * height, 0, image);
        else writePng(*image, pictures.frames == 1 ? pictures.output : numbered(pictures.output, frame));
    }
    if (pictures.makesSheet) writePng(*sheet, pictures.output);
    if (animation) writeOrFail(pictures.output, animation->finish());
    if (!options.dump.empty()) writeDump(input, options.dump);
}

} // namespace particleTools
