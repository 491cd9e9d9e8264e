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
        setFilter(MIN_FILTER, LINEAR_MIPMAP_NEAREST);
        setWrap(WRAP_S, CLAMP_TO_EDGE);
        setWrap(WRAP_T, CLAMP_TO_EDGE);
        setResizeNonPowerOfTwoHint(false);
    }

    void apply(osg::State& state) const override {
        if (_unrefImageDataAfterApply) const_cast<SpriteTexture*>(this)->setUnRefImageDataAfterApply(false);
        osg::Texture2D::apply(state);
    }
};

template <typename Paint> osg::ref_ptr<osg::Image> paintImage(int width, int height, Paint paint) {
    osg::ref_ptr image = new osg::Image;
    image->allocateImage(width, height, 1, GL_RGBA, GL_UNSIGNED_BYTE);
    for (int row = 0; row < height; ++row) {
        for (int column = 0; column < width; ++column) {
            const osg::Vec4 color = paint(column, row);
            for (int channel = 0; channel < 4; ++channel)
                image->data(column, row)[channel] =
                    static_cast<unsigned char>(std::lround(std::clamp(color[channel], 0.0F, 1.0F) * 255.0F));
        }
    }
    return image;
}

/// `x` and `y` run from -1 to 1.
float spriteAlpha(const std::string& name, float x, float y) {
    const float radius = std::hypot(x, y);
    const float inside = std::max(1.0F - radius, 0.0F);
    if (name == "square") return 1.0F;
    if (name == "disc") return inside;
    if (name == "circle") return inside * spriteWidth / 4.0F;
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
