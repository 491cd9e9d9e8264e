#include "makesprites/Sheet.h"

#include <zstd.h>

#include <algorithm>
#include <cmath>
#include <fstream>

namespace sprites {
namespace {

/// The next mipmap of a square picture with premultiplied alpha.
Picture halved(const Picture& picture, std::size_t side) {
    Picture half(picture.size() / 4);
    for (std::size_t pixel = 0; pixel < picture.size(); ++pixel)
        half[pixel / side / 2 * (side / 2) + pixel % side / 2] += picture[pixel] / 4.0F;
    return half;
}

/// All the mipmaps, with straight alpha. Colours are weighted by alpha, so that a sprite keeps its light from afar.
std::vector<unsigned char> mipmapBytesOf(Picture picture) {
    for (osg::Vec4f& color : picture) {
        for (int channel = 0; channel < 4; ++channel) color[channel] = std::clamp(color[channel], 0.0F, 1.0F);
        color = osg::Vec4f(color.r(), color.g(), color.b(), 1.0F) * std::max(color.a(), 1e-6F);
    }
    std::vector<unsigned char> bytes;
    for (std::size_t side = width;; side /= 2) {
        for (const osg::Vec4f& color : picture)
            for (const float channel : {color.r() / color.a(), color.g() / color.a(), color.b() / color.a(), color.a()})
                bytes.push_back(static_cast<unsigned char>(std::lround(255.0F * channel)));
        if (side == 1) return bytes;
        picture = halved(picture, side);
    }
}

} // namespace

bool writeSheet(const Sheet& sheet, const std::string& folder) {
    constexpr std::size_t rowBytes = std::size_t{4} * width;
    std::ofstream file(folder + "/" + sheet.name + ".zst", std::ios::binary);
    for (int cell = 0; cell < sheet.cells; ++cell) {
        std::vector<unsigned char> bytes = mipmapBytesOf(sheet.draw(cell));
        for (std::size_t byte = rowBytes * width - 1; byte >= rowBytes; --byte) bytes[byte] -= bytes[byte - rowBytes];
        std::string packed(ZSTD_compressBound(bytes.size()), '\0');
        const std::size_t size =
            ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), ZSTD_maxCLevel());
        if (ZSTD_isError(size) != 0) return false;
        file << packed.substr(0, size);
    }
    return file.flush().good();
}

} // namespace sprites
