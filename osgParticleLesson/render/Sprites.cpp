#include "render/Sprites.h"

#include "model/EmbeddedImage.h"
#include "model/EmitterFile.h"
#include "model/Text.h"
#include "render/SpritePainter.h"

#include <osg/State>
#include <osg/Texture2D>
#include <osg/Texture2DArray>
#include <osgDB/Registry>

#include <algorithm>
#include <cmath>
#include <mutex>

namespace osgParticleLesson {
namespace {

/// Keeps its image whatever osgUtil::Optimizer asks, because other scenes and later contexts need it too.
template <typename Base> class KeptTexture : public Base {
public:
    explicit KeptTexture(bool hasMipmaps) {
        this->setFilter(Base::MIN_FILTER, hasMipmaps ? Base::LINEAR_MIPMAP_NEAREST : Base::LINEAR);
        this->setWrap(Base::WRAP_S, Base::CLAMP_TO_EDGE);
        this->setWrap(Base::WRAP_T, Base::CLAMP_TO_EDGE);
        this->setResizeNonPowerOfTwoHint(false);
    }

    void apply(osg::State& state) const override {
        if (this->_unrefImageDataAfterApply) const_cast<KeptTexture*>(this)->setUnRefImageDataAfterApply(false);
        Base::apply(state);
    }
};

osg::ref_ptr<osg::Texture> textureOf(osg::Image* image) {
    osg::ref_ptr texture = new KeptTexture<osg::Texture2D>(image->isMipmap());
    texture->setImage(image);
    return texture;
}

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
osg::ref_ptr<osg::Image> makeImage(int width, int height, std::vector<osg::Vec4> level) {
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

/// OSG's own loading of an array with mipmaps raises GL errors.
struct LayerLoader : osg::Texture2DArray::SubloadCallback {
    void load(const osg::Texture2DArray& /*texture*/, osg::State& state) const override {
        for (int level = 0, width = spriteWidth; width > 0; ++level, width /= 2) {
            std::vector<unsigned char> bytes;
            for (const osg::ref_ptr<osg::Image>& cell : cells)
                bytes.insert(bytes.end(), cell->getMipmapData(level), cell->getMipmapData(level) + 4 * width * width);
            glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
            glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
            state.get<osg::GLExtensions>()->glTexImage3D(GL_TEXTURE_2D_ARRAY, level, GL_RGBA8, width, width,
                                                         static_cast<GLsizei>(cells.size()), 0, GL_RGBA,
                                                         GL_UNSIGNED_BYTE, bytes.data());
        }
    }

    void subload(const osg::Texture2DArray& /*texture*/, osg::State& /*state*/) const override {}

    std::vector<osg::ref_ptr<osg::Image>> cells;
};

/// Painted once for all effects.
struct SpriteCache {
    const std::vector<osg::ref_ptr<osg::Image>>& cellsOf(const SpriteKind& kind) {
        std::vector<osg::ref_ptr<osg::Image>>& cells = images[&kind];
        while (static_cast<int>(cells.size()) < kind.cells)
            cells.push_back(makeImage(spriteWidth, spriteWidth, paintSprite(kind, static_cast<int>(cells.size()))));
        return cells;
    }

    std::mutex mutex;
    std::map<const SpriteKind*, std::vector<osg::ref_ptr<osg::Image>>> images;
    std::map<std::vector<const SpriteKind*>, osg::observer_ptr<osg::Texture>> textures;
};

/// Core profiles have no luminance or alpha formats, and DDS files store their rows top first.
osg::ref_ptr<osg::Image> asRgba(osg::Image& image) {
    if (image.isCompressed()) return &image;
    const bool topFirst = image.getOrigin() == osg::Image::TOP_LEFT;
    std::vector<osg::Vec4> texels;
    for (int row = 0; row < image.t(); ++row)
        for (int column = 0; column < image.s(); ++column)
            texels.push_back(image.getColor(column, topFirst ? image.t() - 1 - row : row));
    return makeImage(image.s(), image.t(), std::move(texels));
}

} // namespace

osg::ref_ptr<osg::Texture> makeMeshTexture(const Mesh& mesh) {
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
    osg::ref_ptr<osg::Texture> texture = textureOf(image);
    texture->setFilter(osg::Texture::MIN_FILTER, osg::Texture::NEAREST);
    texture->setFilter(osg::Texture::MAG_FILTER, osg::Texture::NEAREST);
    return texture;
}

osg::ref_ptr<osg::Texture> loadTexture(const EmitterConfig& config, Diagnostics& diagnostics) {
    const std::string& name = config.get("texture").text;
    const std::string path = name.empty() || isEmbeddedImage(name) ? name : findEmitterFile(config, name);
    if (path.empty()) return nullptr;
    const osg::ref_ptr<osg::Image> image =
        isEmbeddedImage(name) ? decodeEmbeddedImage(name)
                              : osg::ref_ptr(osgDB::Registry::instance()->readImage(path, nullptr).getImage());
    if (image && image->valid()) return textureOf(asRgba(*image));
    diagnostics.push_back(
        {Diagnostic::Severity::Warning,
         "texture: " + cite(name) + " is not an image that osgDB can read; the sprite is used instead",
         {},
         0});
    return nullptr;
}

osg::ref_ptr<osg::Texture> computedTexture(const std::vector<const SpriteKind*>& kinds) {
    static SpriteCache cache;
    const std::lock_guard lock(cache.mutex);
    osg::ref_ptr<osg::Texture> texture;
    if (cache.textures[kinds].lock(texture)) return texture;
    if (kinds.size() == 1 && kinds[0]->cells == 1) {
        texture = textureOf(cache.cellsOf(*kinds[0])[0]);
    } else {
        const osg::ref_ptr layers = new KeptTexture<osg::Texture2DArray>(true);
        const osg::ref_ptr loader = new LayerLoader;
        for (const SpriteKind* kind : kinds)
            for (const osg::ref_ptr<osg::Image>& cell : cache.cellsOf(*kind)) loader->cells.push_back(cell);
        layers->setTextureSize(spriteWidth, spriteWidth, static_cast<int>(loader->cells.size()));
        layers->setSubloadCallback(loader);
        texture = layers;
    }
    cache.textures[kinds] = texture;
    return texture;
}

} // namespace osgParticleLesson
