#include "textures/Mipmaps.h"

#include <osg/Texture>

#include <algorithm>
#include <array>
#include <cmath>

namespace osgParticleLesson {
namespace {

/// Box-filters each row down to `width` texels, and transposes the result.
Texels shrinkAndTranspose(const Texels& source, int width) {
    Texels result{source.height, width, std::vector<osg::Vec4>(static_cast<std::size_t>(source.height) * width)};
    const double span = static_cast<double>(source.width) / width;
    for (std::size_t row = 0; row < static_cast<std::size_t>(source.height); ++row) {
        for (int column = 0; column < width; ++column) {
            const double start = column * span;
            osg::Vec4 sum;
            for (auto index = static_cast<int>(start); index < std::min<double>(start + span, source.width); ++index) {
                const double share = (std::min(index + 1.0, start + span) - std::max<double>(index, start)) / span;
                sum += source.colors[row * source.width + index] * static_cast<float>(share);
            }
            result.colors[static_cast<std::size_t>(column) * source.height + row] = sum;
        }
    }
    return result;
}

void appendBytes(const Texels& level, bool asFloats, std::vector<unsigned char>& bytes) {
    for (const osg::Vec4& color : level.colors) {
        const std::array channels{color.r(), color.g(), color.b(), color.a()};
        if (asFloats) {
            const auto* const first = reinterpret_cast<const unsigned char*>(channels.data());
            bytes.insert(bytes.end(), first, first + sizeof channels);
            continue;
        }
        for (const float channel : channels)
            bytes.push_back(static_cast<unsigned char>(std::lround(std::clamp(channel, 0.0F, 1.0F) * 255.0F)));
    }
}

} // namespace

osg::ref_ptr<osg::Image> makeMipmapped(Texels texels, AlphaUse alpha) {
    const bool asFloats = texels.isBright();
    if (alpha != AlphaUse::None)
        for (osg::Vec4& color : texels.colors)
            color = osg::Vec4(color.r(), color.g(), color.b(), 1.0F) * std::max(color.a(), 1e-6F);
    const int fullWidth = texels.width;
    const int fullHeight = texels.height;
    std::vector<unsigned char> bytes;
    osg::Image::MipmapDataType offsets;
    appendBytes(texels, asFloats, bytes);

    // Only where sizes halve exactly can a level be made from the one before.
    const bool halves = (fullWidth & (fullWidth - 1)) == 0 && (fullHeight & (fullHeight - 1)) == 0;
    for (int width = fullWidth, height = fullHeight; width > 1 || height > 1;) {
        width = std::max(width / 2, 1);
        height = std::max(height / 2, 1);
        Texels level = shrinkAndTranspose(shrinkAndTranspose(texels, width), height);
        offsets.push_back(static_cast<unsigned int>(bytes.size()));
        appendBytes(level, asFloats, bytes);
        if (halves) texels = std::move(level);
    }
    auto* const data = new unsigned char[bytes.size()];
    std::copy(bytes.begin(), bytes.end(), data);
    osg::ref_ptr image = new osg::Image;
    image->setImage(fullWidth, fullHeight, 1, asFloats ? GL_RGBA16F_ARB : GL_RGBA, GL_RGBA,
                    asFloats ? GL_FLOAT : GL_UNSIGNED_BYTE, data, osg::Image::USE_NEW_DELETE);
    image->setMipmapLevels(offsets);
    return image;
}

} // namespace osgParticleLesson
