#include "render/marks/MarkMaterial.h"

#include "render/SpriteStyle.h"
#include "textures/ImageTexture.h"
#include "textures/Sprites.h"

namespace osgParticleLesson {

MarkMaterials::MarkMaterials(const CompiledEffect& compiled) {
    for (std::size_t index = 0; index < compiled.emitters.size(); ++index) {
        const CompiledEmitter& emitter = compiled.emitters[index];
        if (!emitter.marking || !emitter.config->get("visible").toFlag()) continue;
        const Look& look = emitter.look;
        MarkMaterial& material = byEmitter[index];
        if (look.primitive == Look::Primitive::Ribbon) material.traits = MarkMaterial::Link;
        if (look.blendsCells) material.features = SpriteStyle::BlendedCells;
        material.image = loadTexture(*emitter.config, "texture", diagnostics);
        if (material.image) {
            material.grid = osg::Vec4d(look.columns, look.rows, 0.0, 1.0);
            if (look.columns * look.rows > 1) material.features |= SpriteStyle::ImageCells;
            continue;
        }
        const SpriteKind& sprite = loadSprite(*emitter.config);
        material.grid = osg::Vec4d(1.0, 1.0, firstLayerOf(sprite), sprite.cells);
        material.features |= SpriteStyle::BuiltInSprites;
        if (sprite.hasRelief) material.traits |= MarkMaterial::Relief;
    }
}

} // namespace osgParticleLesson
