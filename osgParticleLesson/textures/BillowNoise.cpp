#include "textures/BillowNoise.h"

#include "base/Hash.h"
#include "gl/ContextObjects.h"
#include "textures/KeptTexture.h"

#include <osg/Texture3D>

#include <array>
#include <numeric>

namespace osgParticleLesson {
namespace {

constexpr int billowsAcross = 4;
constexpr int noiseWidth = 32;
constexpr int noiseTexels = noiseWidth * noiseWidth * noiseWidth;

osg::Vec3i placeOfTexel(int texel) {
    return {texel % noiseWidth, texel / noiseWidth % noiseWidth, texel / (noiseWidth * noiseWidth)};
}

int texelAt(const osg::Vec3i& place) {
    const auto wrapped = [&](int axis) { return (place[axis] + noiseWidth) % noiseWidth; };
    return (wrapped(2) * noiseWidth + wrapped(1)) * noiseWidth + wrapped(0);
}

/// Each texel's squared distance to the nearest of one random point in each cell, in cells, up to 1.
std::vector<float> findSquaredDistances() {
    constexpr int cellWidth = noiseWidth / billowsAcross;
    std::vector<float> squares(noiseTexels, 1.0F);
    for (int cell = 0; cell < billowsAcross * billowsAcross * billowsAcross; ++cell) {
        osg::Vec3i center;
        for (int axis = 0, rest = cell; axis < 3; ++axis, rest /= billowsAcross)
            center[axis] = rest % billowsAcross * cellWidth +
                           static_cast<int>(hashMix(hashMix(7 + cell * 7919U) + axis) / (0x100000000U / cellWidth));
        for (int z = -cellWidth; z <= cellWidth; ++z)
            for (int y = -cellWidth; y <= cellWidth; ++y)
                for (int x = -cellWidth; x <= cellWidth; ++x) {
                    float& nearest = squares[texelAt(center + osg::Vec3i(x, y, z))];
                    nearest = std::min(nearest, static_cast<float>(x * x + y * y + z * z) / (cellWidth * cellWidth));
                }
    }
    return squares;
}

osg::ref_ptr<osg::Image> paintBillowNoise() {
    std::vector<float> values = findSquaredDistances();
    for (float& value : values) value = -std::sqrt(value + 0.03F);
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / noiseTexels;
    const double meanSquare = std::inner_product(values.begin(), values.end(), values.begin(), 0.0) / noiseTexels;
    const double scale = 0.2 / std::sqrt(meanSquare - mean * mean);

    osg::ref_ptr image = new osg::Image;
    image->allocateImage(noiseWidth, noiseWidth, noiseWidth, GL_RGBA, GL_UNSIGNED_BYTE);
    const auto byteOf = [](double value) {
        return static_cast<unsigned char>(std::clamp(128.5 + 255.0 * value, 0.0, 255.0));
    };
    for (int texel = 0; texel < noiseTexels; ++texel) {
        unsigned char* const bytes = image->data() + std::size_t{4} * texel;
        for (int axis = 0; axis < 3; ++axis) {
            osg::Vec3i step;
            step[axis] = 1;
            const double rise =
                values[texelAt(placeOfTexel(texel) + step)] - values[texelAt(placeOfTexel(texel) - step)];
            bytes[axis] = byteOf(scale * rise * noiseWidth / (2.0 * billowsAcross) / 4.0);
        }
        bytes[3] = byteOf(scale * (values[texel] - mean));
    }
    return image;
}

} // namespace

osg::Texture& billowNoise() {
    // It is never destroyed, because a viewer may close its context as the process ends.
    static auto* const kept = [] {
        const osg::ref_ptr texture = new KeptTexture<osg::Texture3D>(false);
        texture->setImage(paintBillowNoise());
        for (const auto axis : {osg::Texture::WRAP_S, osg::Texture::WRAP_T, osg::Texture::WRAP_R})
            texture->setWrap(axis, osg::Texture::REPEAT);
        gl::releaseWithContexts(*texture);
        return new osg::ref_ptr<osg::Texture>(texture);
    }();
    return **kept;
}

} // namespace osgParticleLesson
