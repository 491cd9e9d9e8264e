#include "textures/Sprites.h"

#include "base/Parallel.h"
#include "base/Text.h"
#include "gl/ContextObjects.h"
#include "textures/KeptTexture.h"

#include <osg/State>
#include <osg/Texture2DArray>

#include <zstd.h>

#include <atomic>
#include <cstdint>
#include <mutex>
#include <utility>

namespace osgParticleLesson {

/// The file of that name in textures/sheets/, which the build puts into the library. It has one Zstandard frame for
/// each cell: RGBA bytes with all their mipmaps, in which each row of the finest is stored less the row below.
std::string_view findSpriteSheet(std::string_view name);

namespace {

constexpr int spriteWidth = 128;

osg::ref_ptr<osg::Image> decompressCell(std::string_view frame) {
    constexpr std::size_t rowBytes = std::size_t{4} * spriteWidth;
    constexpr std::size_t bytes = rowBytes * spriteWidth * 4 / 3;
    auto* const data = new unsigned char[bytes];
    ZSTD_decompress(data, bytes, frame.data(), frame.size());
    for (std::size_t byte = rowBytes; byte < rowBytes * spriteWidth; ++byte) data[byte] += data[byte - rowBytes];
    osg::Image::MipmapDataType offsets;
    for (unsigned int width = spriteWidth, end = 0; width > 1; width /= 2) offsets.push_back(end += 4 * width * width);
    osg::ref_ptr image = new osg::Image;
    image->setImage(spriteWidth, spriteWidth, 1, GL_RGBA, GL_RGBA, GL_UNSIGNED_BYTE, data, osg::Image::USE_NEW_DELETE);
    image->setMipmapLevels(offsets);
    return image;
}

/// Uploads the layers itself, since OSG needs an image for every layer, and raises GL errors for an array with mipmaps.
class SpriteLayers : public osg::Texture2DArray::SubloadCallback {
public:
    void decompress(const std::vector<const SpriteKind*>& kinds) {
        const std::lock_guard lock(_mutex);
        std::vector<std::pair<std::string_view, osg::ref_ptr<osg::Image>*>> frames;
        std::uint64_t all = _decompressed;
        for (const SpriteKind* const kind : kinds) {
            const std::size_t index = kind - spriteKinds().data();
            if ((std::exchange(all, all | std::uint64_t{1} << index) >> index & 1U) != 0) continue;
            _cells[index].resize(kind->cells);
            std::string_view rest = findSpriteSheet(kind->name);
            for (osg::ref_ptr<osg::Image>& cell : _cells[index]) {
                frames.emplace_back(rest.substr(0, ZSTD_findFrameCompressedSize(rest.data(), rest.size())), &cell);
                rest.remove_prefix(frames.back().first.size());
            }
        }
        const auto work = [&](std::size_t begin, std::size_t end) {
            for (std::size_t index = begin; index < end; ++index)
                *frames[index].second = decompressCell(frames[index].first);
        };
        if (!frames.empty()) parallel::isolate([&] { parallel::forRanges(frames.size(), 8, work); });
        _decompressed = all;
    }

    const osg::Image& cellOf(const SpriteKind& kind, int cell) const {
        return *_cells[&kind - spriteKinds().data()][cell];
    }

    void load(const osg::Texture2DArray& texture, osg::State& state) const override {
        for (int level = 0, width = spriteWidth; width > 0; ++level, width /= 2)
            state.get<osg::GLExtensions>()->glTexImage3D(GL_TEXTURE_2D_ARRAY, level, GL_RGBA8, width, width,
                                                         texture.getTextureDepth(), 0, GL_RGBA, GL_UNSIGNED_BYTE,
                                                         nullptr);
        _loaded[state.getContextID()] = 0;
        subload(texture, state);
    }

    void subload(const osg::Texture2DArray& /*texture*/, osg::State& state) const override {
        const std::uint64_t decompressed = _decompressed;
        const std::uint64_t missing = decompressed & ~std::exchange(_loaded[state.getContextID()], decompressed);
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
    std::atomic<std::uint64_t> _decompressed{
        0}; ///< One bit for each decompressed kind, whose cells are then immutable.
    mutable osg::buffered_value<std::uint64_t> _loaded{gl::expectedContexts};
};

struct BuiltInSprites {
    BuiltInSprites() {
        texture->setTextureSize(spriteWidth, spriteWidth,
                                firstLayerOf(spriteKinds().back()) + spriteKinds().back().cells);
        texture->setSubloadCallback(layers);
        gl::releaseWithContexts(*texture);
    }

    /// Never destroyed, because a viewer may close its context as the process ends.
    static BuiltInSprites& instance() {
        static auto* const sprites = new BuiltInSprites;
        return *sprites;
    }

    osg::ref_ptr<osg::Texture2DArray> texture = new KeptTexture<osg::Texture2DArray>(true);
    osg::ref_ptr<SpriteLayers> layers = new SpriteLayers;
};

} // namespace

osg::Texture& builtInSprites() { return *BuiltInSprites::instance().texture; }

int firstLayerOf(const SpriteKind& kind) {
    int layer = 0;
    for (const SpriteKind* earlier = spriteKinds().data(); earlier != &kind; ++earlier) layer += earlier->cells;
    return layer;
}

const osg::Image& cellOf(const SpriteKind& kind, int cell) {
    return BuiltInSprites::instance().layers->cellOf(kind, cell);
}

void loadSprites(const std::vector<const SpriteKind*>& kinds) { BuiltInSprites::instance().layers->decompress(kinds); }

const SpriteKind& loadSprite(const EmitterConfig& config) {
    const SpriteKind& sprite = spriteKinds()[indexOfName(spriteKinds(), config.get("sprite").text)];
    loadSprites({&sprite});
    return sprite;
}

} // namespace osgParticleLesson
