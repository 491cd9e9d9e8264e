#include "render/Sprites.h"

#include "gl/Gl.h"
#include "model/EmbeddedImage.h"
#include "model/EmitterFile.h"
#include "model/Text.h"
#include "render/SpritePainter.h"
#include "render/TextureUnits.h"

#include <osg/State>
#include <osg/Texture2D>
#include <osg/Texture2DArray>
#include <osgDB/Registry>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <filesystem>
#include <map>
#include <mutex>
#include <tuple>
#include <utility>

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
        KeptTexture::resizeGLObjectBuffers(0);
    }

    /// OSG would shrink its record of contexts to those that exist, and a later one would then grow it while others
    /// draw.
    void resizeGLObjectBuffers(unsigned int size) override {
        Base::resizeGLObjectBuffers(std::max(size, gl::expectedContexts));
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

/// Loads the layers itself, since OSG would want all of them, and raises GL errors for an array with mipmaps.
class SpriteLayers : public osg::Texture2DArray::SubloadCallback {
public:
    void paint(const SpriteKind& kind) {
        const std::size_t index = &kind - spriteKinds().data();
        const std::lock_guard lock(_mutex);
        while (static_cast<int>(_cells[index].size()) < kind.cells)
            _cells[index].push_back(
                makeImage(spriteWidth, spriteWidth, paintSprite(kind, static_cast<int>(_cells[index].size()))));
        _painted |= std::uint64_t{1} << index;
    }

    bool isBehind(const osg::State& state) const { return _loaded[state.getContextID()] != _painted; }

    void load(const osg::Texture2DArray& texture, osg::State& state) const override {
        for (int level = 0, width = spriteWidth; width > 0; ++level, width /= 2)
            state.get<osg::GLExtensions>()->glTexImage3D(GL_TEXTURE_2D_ARRAY, level, GL_RGBA8, width, width,
                                                         texture.getTextureDepth(), 0, GL_RGBA, GL_UNSIGNED_BYTE,
                                                         nullptr);
        _loaded[state.getContextID()] = 0;
        subload(texture, state);
    }

    void subload(const osg::Texture2DArray& /*texture*/, osg::State& state) const override {
        const std::uint64_t painted = _painted;
        const std::uint64_t missing = painted & ~std::exchange(_loaded[state.getContextID()], painted);
        for (std::size_t index = 0; missing >> index != 0; ++index) {
            if ((missing >> index & 1U) == 0) continue;
            glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
            glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
            int layer = firstLayerOf(spriteKinds()[index]);
            for (const osg::ref_ptr<osg::Image>& cell : _cells[index]) {
                for (int level = 0, width = spriteWidth; width > 0; ++level, width /= 2)
                    state.get<osg::GLExtensions>()->glTexSubImage3D(GL_TEXTURE_2D_ARRAY, level, 0, 0, layer, width,
                                                                    width, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                                                                    cell->getMipmapData(level));
                ++layer;
            }
        }
    }

private:
    std::mutex _mutex;
    std::vector<std::vector<osg::ref_ptr<osg::Image>>> _cells{spriteKinds().size()};
    std::atomic<std::uint64_t> _painted{0}; ///< One bit for each kind, whose cells then never change.
    mutable osg::buffered_value<std::uint64_t> _loaded{gl::expectedContexts};
};

struct ComputedSprites {
    ComputedSprites() {
        texture->setTextureSize(spriteWidth, spriteWidth,
                                firstLayerOf(spriteKinds().back()) + spriteKinds().back().cells);
        texture->setSubloadCallback(layers);
    }

    /// Never destroyed, because a viewer may close its context as the process ends.
    static ComputedSprites& instance() {
        static auto* const sprites = new ComputedSprites;
        return *sprites;
    }

    osg::ref_ptr<osg::Texture2DArray> texture = new KeptTexture<osg::Texture2DArray>(true);
    osg::ref_ptr<SpriteLayers> layers = new SpriteLayers;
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

osg::ref_ptr<osg::Texture> textureOrNull(const osg::ref_ptr<osg::Image>& image) {
    if (!image || !image->valid()) return nullptr;
    return textureOf(asRgba(*image));
}

/// Effects that name the same unchanged file share one texture, and so can share a draw call.
osg::ref_ptr<osg::Texture> sharedTextureOf(const std::string& name) {
    namespace fs = std::filesystem;
    const auto read = [&] { return textureOrNull(osgDB::Registry::instance()->readImage(name, nullptr).getImage()); };
    std::error_code error;
    const fs::path path = fs::canonical(fs::u8path(name), error);
    if (error) return read();
    const std::tuple key(path, fs::file_size(path, error), fs::last_write_time(path, error));

    static std::mutex mutex;
    static auto* const loaded = new std::map<std::decay_t<decltype(key)>, osg::observer_ptr<osg::Texture>>;
    osg::ref_ptr<osg::Texture> texture;
    {
        const std::lock_guard lock(mutex);
        for (auto entry = loaded->begin(); entry != loaded->end();)
            entry = entry->second.valid() ? std::next(entry) : loaded->erase(entry);
        if (const auto found = loaded->find(key); found != loaded->end() && found->second.lock(texture)) return texture;
    }
    // The file is read outside the lock, so that the pager never holds up another thread.
    texture = read();
    const std::lock_guard lock(mutex);
    (*loaded)[key] = texture;
    return texture;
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
    if (osg::ref_ptr<osg::Texture> texture =
            isEmbeddedImage(name) ? textureOrNull(decodeEmbeddedImage(name)) : sharedTextureOf(path))
        return texture;
    diagnostics.push_back(
        {Diagnostic::Severity::Warning,
         "texture: " + cite(name) + " is not an image that osgDB can read; the sprite is used instead",
         {},
         0});
    return nullptr;
}

osg::Texture& computedSprites() { return *ComputedSprites::instance().texture; }

int firstLayerOf(const SpriteKind& kind) {
    int layer = 0;
    for (const SpriteKind* earlier = spriteKinds().data(); earlier != &kind; ++earlier) layer += earlier->cells;
    return layer;
}

void paintOnce(const SpriteKind& kind) { ComputedSprites::instance().layers->paint(kind); }

void uploadNewSprites(osg::State& state) {
    // OSG does not apply a texture again while it is the last that it applied.
    const ComputedSprites& sprites = ComputedSprites::instance();
    if (!sprites.layers->isBehind(state)) return;
    state.setActiveTextureUnit(spriteUnit);
    sprites.texture->apply(state);
}

} // namespace osgParticleLesson
