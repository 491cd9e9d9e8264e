#include "textures/Sprites.h"

#include "base/Text.h"
#include "gl/ContextObjects.h"
#include "textures/BakedSprites.h"
#include "textures/KeptTexture.h"
#include "textures/Mipmaps.h"
#include "textures/SpritePainter.h"

#include <osg/State>
#include <osg/Texture2DArray>

#include <atomic>
#include <mutex>
#include <utility>

namespace osgParticleLesson {
namespace {

/// Uploads the layers itself, since OSG needs an image for every layer, and raises GL errors for an array with mipmaps.
class SpriteLayers : public osg::Texture2DArray::SubloadCallback {
public:
    bool paint(const SpriteKind& kind) {
        const std::size_t index = &kind - spriteKinds().data();
        const std::lock_guard lock(_mutex);
        if (kind.isBaked && _cells[index].empty()) {
            _cells[index] = decodeBakedSprite(kind);
            _isUndecodable = _isUndecodable || _cells[index].empty();
        }
        while (static_cast<int>(_cells[index].size()) < kind.cells)
            _cells[index].push_back(
                makeMipmapped({spriteWidth, spriteWidth, paintSprite(kind, static_cast<int>(_cells[index].size()))},
                              AlphaUse::Weight));
        _painted |= std::uint64_t{1} << index;
        return !kind.isBaked || !_isUndecodable;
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
    bool _isUndecodable = false;
    std::vector<std::vector<osg::ref_ptr<osg::Image>>> _cells{spriteKinds().size()};
    std::atomic<std::uint64_t> _painted{0}; ///< One bit for each painted kind, whose cells are then immutable.
    mutable osg::buffered_value<std::uint64_t> _loaded{gl::expectedContexts};
};

struct ComputedSprites {
    ComputedSprites() {
        texture->setTextureSize(spriteWidth, spriteWidth,
                                firstLayerOf(spriteKinds().back()) + spriteKinds().back().cells);
        texture->setSubloadCallback(layers);
        gl::releaseWithContexts(*texture);
    }

    /// Never destroyed, because a viewer may close its context as the process ends.
    static ComputedSprites& instance() {
        static auto* const sprites = new ComputedSprites;
        return *sprites;
    }

    osg::ref_ptr<osg::Texture2DArray> texture = new KeptTexture<osg::Texture2DArray>(true);
    osg::ref_ptr<SpriteLayers> layers = new SpriteLayers;
};

} // namespace

osg::Texture& computedSprites() { return *ComputedSprites::instance().texture; }

int firstLayerOf(const SpriteKind& kind) {
    int layer = 0;
    for (const SpriteKind* earlier = spriteKinds().data(); earlier != &kind; ++earlier) layer += earlier->cells;
    return layer;
}

const osg::Image& cellOf(const SpriteKind& kind, int cell) {
    return ComputedSprites::instance().layers->cellOf(kind, cell);
}

bool paintOnce(const SpriteKind& kind) { return ComputedSprites::instance().layers->paint(kind); }

const SpriteKind& loadSprite(const EmitterConfig& config, Diagnostics& diagnostics) {
    const SpriteKind& sprite = spriteKinds()[indexOfName(spriteKinds(), config.get("sprite").text)];
    if (!paintOnce(sprite))
        diagnostics.push_back(
            {Diagnostic::Severity::Warning,
             "the sprite " + cite(sprite.name) + " needs osgDB's PNG plugin, so a plainer one is used",
             {},
             0});
    return sprite;
}

} // namespace osgParticleLesson
