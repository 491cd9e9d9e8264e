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

/// Six arms with side branches, folded into one twelfth of the circle.
float flakeAlpha(float x, float y) {
    const float radius = std::hypot(x, y);
    const float angle = std::abs(std::remainder(std::atan2(x, y), osg::PIf / 3.0F));
    const osg::Vec2f point(radius * std::cos(angle), radius * std::sin(angle));
    const auto distanceTo = [&](const osg::Vec2f& from, const osg::Vec2f& along) {
        return (point - from - along * std::clamp((point - from) * along / along.length2(), 0.0F, 1.0F)).length();
    };
    const float distance = std::min({distanceTo({}, {0.88F, 0.0F}), distanceTo({0.36F, 0.0F}, {0.15F, 0.22F}),
                                     distanceTo({0.62F, 0.0F}, {0.11F, 0.16F})});
    return std::min(std::clamp((0.085F - distance) * 22.0F, 0.0F, 1.0F) +
                        0.6F * std::pow(std::max(1.0F - radius, 0.0F), 1.5F),
                    1.0F);
}

/// `x` and `y` run from -1 to 1.
float spriteAlpha(const std::string& name, float x, float y) {
    const float radius = std::hypot(x, y);
    const float inside = std::max(1.0F - radius, 0.0F);
    if (name == "square") return 1.0F;
    if (name == "flake") return flakeAlpha(x, y);
    if (name == "tile") return 0.35F + 0.65F * std::pow(std::max(std::abs(x), std::abs(y)), 4.0F);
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

osg::ref_ptr<osg::Texture2D> makeMeshTexture(const Mesh& mesh) {
    constexpr int cornersPerRow = 512;
    const osg::ref_ptr image = new osg::Image;
    image->allocateImage(3 * cornersPerRow, static_cast<int>(3 * mesh.triangles.size()) / cornersPerRow + 1, 1, GL_RGBA,
                         GL_FLOAT);
    image->setInternalTextureFormat(GL_RGBA32F_ARB);
    std::fill_n(image->data(), image->getTotalSizeInBytes(), 0);
    auto* texel = reinterpret_cast<osg::Vec4f*>(image->data());
    for (const Mesh::Triangle& triangle : mesh.triangles) {
        for (const std::uint32_t corner : triangle) {
            osg::Vec3d normal = mesh.normals.empty() || mesh.normals[corner] == osg::Vec3f()
                                    ? mesh.areaNormal(triangle)
                                    : osg::Vec3d(mesh.normals[corner]);
            normal.normalize();
            const osg::Vec2f place = mesh.texCoords.empty() ? osg::Vec2f(0.5F, 0.5F) : mesh.texCoords[corner];
            *texel++ = {mesh.positions[corner], place.x()};
            *texel++ = {normal, place.y()};
            *texel++ = mesh.colors.empty() ? osg::Vec4f(1, 1, 1, 1) : mesh.colors[corner];
        }
    }
    osg::ref_ptr<osg::Texture2D> texture = new SpriteTexture(image);
    texture->setFilter(osg::Texture::MIN_FILTER, osg::Texture::NEAREST);
    texture->setFilter(osg::Texture::MAG_FILTER, osg::Texture::NEAREST);
    return texture;
}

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
