#include "textures/BakedSprites.h"

#include "textures/SpritePainter.h"

#include <osgDB/Registry>

#include <algorithm>
#include <array>
#include <sstream>

namespace osgParticleLesson {
namespace {

/// Writes the mean of two by two texels. Colours are weighted by alpha, so that a sprite keeps its light from afar.
void average(const unsigned char* lower, const unsigned char* upper, unsigned char* mean) {
    std::array<int, 4> sums{};
    int weights = 0;
    for (const unsigned char* const texel : {lower, lower + 4, upper, upper + 4}) {
        const int weight = 16 * texel[3] + 1;
        for (int channel = 0; channel < 3; ++channel) sums[channel] += texel[channel] * weight;
        sums[3] += texel[3];
        weights += weight;
    }
    for (int channel = 0; channel < 3; ++channel)
        mean[channel] = static_cast<unsigned char>((sums[channel] + weights / 2) / weights);
    mean[3] = static_cast<unsigned char>((sums[3] + 2) / 4);
}

/// Copies one cell and makes its mipmaps, in integers, which keeps the first load quick.
osg::ref_ptr<osg::Image> cutCell(const osg::Image& sheet, int cell) {
    constexpr int cellsPerRow = 8;
    constexpr std::size_t rowBytes = std::size_t{4} * spriteWidth;
    auto* const data = new unsigned char[rowBytes * spriteWidth * 4 / 3];
    for (int row = 0; row < spriteWidth; ++row)
        std::copy_n(sheet.data(cell % cellsPerRow * spriteWidth, cell / cellsPerRow * spriteWidth + row), rowBytes,
                    data + row * rowBytes);

    osg::Image::MipmapDataType offsets;
    const unsigned char* finer = data;
    unsigned char* next = data + rowBytes * spriteWidth;
    for (std::size_t width = spriteWidth / 2; width > 0; width /= 2) {
        offsets.push_back(static_cast<unsigned int>(next - data));
        for (std::size_t row = 0; row < width; ++row, finer += 8 * width)
            for (std::size_t column = 0; column < width; ++column, finer += 8, next += 4)
                average(finer, finer + 8 * width, next);
    }
    osg::ref_ptr image = new osg::Image;
    image->setImage(spriteWidth, spriteWidth, 1, GL_RGBA, GL_RGBA, GL_UNSIGNED_BYTE, data, osg::Image::USE_NEW_DELETE);
    image->setMipmapLevels(offsets);
    return image;
}

} // namespace

std::vector<osg::ref_ptr<osg::Image>> decodeBakedSprite(const SpriteKind& kind) {
    const osgDB::ReaderWriter* const reader = osgDB::Registry::instance()->getReaderWriterForExtension("png");
    std::istringstream bytes{std::string(findSpriteSheet(kind.name))};
    const osg::ref_ptr<osg::Image> sheet = reader ? reader->readImage(bytes).takeImage() : nullptr;
    std::vector<osg::ref_ptr<osg::Image>> cells;
    for (int cell = 0; sheet && cell < kind.cells; ++cell) cells.push_back(cutCell(*sheet, cell));
    return cells;
}

} // namespace osgParticleLesson
