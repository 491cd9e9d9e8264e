#include <osgParticleLesson/internal/Pictures.h>

#include "base/Text.h"
#include "model/EmitterFile.h"
#include "model/Images.h"
#include "textures/Sprites.h"

#include <algorithm>

namespace osgParticleLesson::internal {
namespace {

osg::ref_ptr<osg::Image> asBytes(const osg::Image* source, bool hasRelief) {
    const std::optional<Texels> texels = source ? decodeTexels(*source) : std::nullopt;
    if (!texels) return nullptr;
    osg::ref_ptr image = new osg::Image;
    image->allocateImage(texels->width, texels->height, 1, GL_RGBA, GL_UNSIGNED_BYTE);
    for (std::size_t byte = 0; byte < 4 * texels->colors.size(); ++byte) {
        // A sprite with relief has its slope in red and green, and its brightness in blue.
        const float value = texels->colors[byte / 4][hasRelief && byte % 4 < 2 ? 2 : byte % 4];
        image->data()[byte] = static_cast<unsigned char>(std::lround(255.0F * std::clamp(value, 0.0F, 1.0F)));
    }
    return image;
}

} // namespace

osg::ref_ptr<osg::Image> pictureOfSprite(const std::string& name) {
    const int index = indexOfName(spriteKinds(), name);
    if (index < 0) return nullptr;
    const SpriteKind& kind = spriteKinds()[index];
    loadSprites({&kind});
    return asBytes(&cellOf(kind, 0), kind.hasRelief);
}

osg::ref_ptr<osg::Image> pictureOfFile(const EmitterConfig& emitter, const std::string& field) {
    const std::string& name = emitter.get(field).text;
    if (name.empty()) return nullptr;
    if (isEmbeddedImage(name)) return asBytes(decodeEmbeddedImage(name), false);
    return asBytes(EmitterFile(emitter, name, EmitterFile::Kind::Image).readImage(), false);
}

} // namespace osgParticleLesson::internal
