#include "render/Sprites.h"

#include "model/Text.h"
#include "model/Validation.h"

#include <osgDB/Registry>

#include <algorithm>
#include <cmath>
#include <mutex>

namespace osgParticleLesson {
namespace {

constexpr int spriteWidth = 128;

/// Keeps its image whatever osgUtil::Optimizer asks, because other scenes and later contexts need it too.
class SpriteTexture : public osg::Texture2D {
public:
    explicit SpriteTexture(osg::Image* image) : osg::Texture2D(image) {
        setFilter(MIN_FILTER, image->isMipmap() ? LINEAR_MIPMAP_NEAREST : LINEAR);
        setWrap(WRAP_S, CLAMP_TO_EDGE);
        setWrap(WRAP_T, CLAMP_TO_EDGE);
        setResizeNonPowerOfTwoHint(false);
    }

    void apply(osg::State& state) const override {
        if (_unrefImageDataAfterApply) const_cast<SpriteTexture*>(this)->setUnRefImageDataAfterApply(false);
        osg::Texture2D::apply(state);
    }
};

/// Halves a level. Colours are weighted by alpha, so that clear texels leave no fringe.
std::vector<osg::Vec4> shrink(const std::vector<osg::Vec4>& level, int width, int height) {
    std::vector<osg::Vec4> smaller;
    for (int row = 0; row < std::max(height / 2, 1); ++row) {
        for (int column = 0; column < std::max(width / 2, 1); ++column) {
            osg::Vec4 sum;
            for (int corner = 0; corner < 4; ++corner) {
                const osg::Vec4& texel = level[std::min(2 * row + corner / 2, height - 1) * width +
                                               std::min(2 * column + corner % 2, width - 1)];
                sum += osg::Vec4(texel.r(), texel.g(), texel.b(), 1.0F) * std::max(texel.a(), 1e-6F);
            }
            smaller.emplace_back(sum.r() / sum.a(), sum.g() / sum.a(), sum.b() / sum.a(), sum.a() / 4.0F);
        }
    }
    return smaller;
}

/// With all its mipmaps, which OSG cannot generate in a core profile.
template <typename Paint> osg::ref_ptr<osg::Image> paintImage(int width, int height, Paint paint) {
    std::vector<osg::Vec4> level;
    for (int row = 0; row < height; ++row)
        for (int column = 0; column < width; ++column) level.push_back(paint(column, row));
    std::vector<unsigned char> bytes;
    osg::Image::MipmapDataType offsets;
    for (int index = 0;; ++index) {
        for (const osg::Vec4& color : level)
            for (const float channel : color._v)
                bytes.push_back(static_cast<unsigned char>(std::lround(std::clamp(channel, 0.0F, 1.0F) * 255.0F)));
        if (level.size() == 1) break;
        offsets.push_back(static_cast<unsigned int>(bytes.size()));
        level = shrink(level, std::max(width >> index, 1), std::max(height >> index, 1));
    }
    auto* const data = new unsigned char[bytes.size()];
    std::copy(bytes.begin(), bytes.end(), data);
    osg::ref_ptr image = new osg::Image;
    image->setImage(width, height, 1, GL_RGBA, GL_RGBA, GL_UNSIGNED_BYTE, data, osg::Image::USE_NEW_DELETE);
    image->setMipmapLevels(offsets);
    return image;
}

/// `x` and `y` run from -1 to 1.
float spriteAlpha(const std::string& name, float x, float y) {
    const float radius = std::hypot(x, y);
    const float inside = std::max(1.0F - radius, 0.0F);
    if (name == "square") return 1.0F;
    if (name == "disc") return inside;
    if (name == "circle") return std::min(inside * spriteWidth / 4.0F, 1.0F);
    const float toRim = std::max(1.0F - radius * radius, 0.0F);
    if (name == "glow") return toRim * toRim * std::exp(-2.0F * radius * radius);
    const auto rays = [](float across, float along) {
        return std::exp(-14.0F * std::min(std::abs(across), std::abs(along)));
    };
    const float diagonal = std::sqrt(0.5F);
    return toRim * (std::exp(-9.0F * radius * radius) +
                    inside * (0.35F + 0.7F * rays(x, y) + 0.3F * rays((x + y) * diagonal, (x - y) * diagonal)));
}

osg::ref_ptr<osg::Texture2D> computedSprite(const std::string& name) {
    static std::mutex mutex;
    static std::map<std::string, osg::observer_ptr<osg::Texture2D>> textures;
    const std::lock_guard lock(mutex);
    osg::ref_ptr<osg::Texture2D> texture;
    if (textures[name].lock(texture)) return texture;
    const auto centered = [](int pixel) { return (static_cast<float>(pixel) + 0.5F) * 2.0F / spriteWidth - 1.0F; };
    texture = new SpriteTexture(paintImage(spriteWidth, spriteWidth, [&](int column, int row) {
        return osg::Vec4(1.0F, 1.0F, 1.0F, spriteAlpha(name, centered(column), centered(row)));
    }));
    textures[name] = texture;
    return texture;
}

/// Core profiles have no luminance or alpha formats, and DDS files store their rows top first.
osg::ref_ptr<osg::Image> asRgba(osg::Image& image) {
    if (image.isCompressed()) return &image;
    const bool topFirst = image.getOrigin() == osg::Image::TOP_LEFT;
    return paintImage(image.s(), image.t(), [&](int column, int row) {
        return image.getColor(column, topFirst ? image.t() - 1 - row : row);
    });
}

} // namespace

osg::ref_ptr<osg::Texture2D> makeSpriteTexture(const EmitterConfig& config, Diagnostics& diagnostics) {
    const std::string& name = config.get("texture").text;
    if (const std::string path = name.empty() ? name : findEmitterFile(config, name); !path.empty()) {
        osgDB::ReaderWriter::ReadResult result = osgDB::Registry::instance()->readImage(path, nullptr);
        if (result.validImage() && result.getImage()->valid()) return new SpriteTexture(asRgba(*result.getImage()));
        diagnostics.push_back(
            {Diagnostic::Severity::Warning,
             "texture: " + cite(name) + " is not an image that osgDB can read; the sprite is used instead",
             {},
             0});
    }
    return computedSprite(config.get("sprite").text);
}

} // namespace osgParticleLesson
