#pragma once

#include <osgParticleLesson/EmitterConfig.h>

namespace osgParticleLesson {

/// One of the computed pictures. render/SpritePainter.cpp paints them.
struct SpriteKind {
    std::string name;
    int cells = 1;           ///< Variants, which run as a loop.
    bool hasRelief = false;  ///< Whether red and green hold its slopes, for shading, in place of a colour.
    double usualAlpha = 1.0; ///< About that of the texels which hold most of its opacity.
    bool isBaked = false;    ///< Whether tools/makesprites has computed it ahead of time.
};

const std::vector<SpriteKind>& spriteKinds();

/// A plain one for an emitter that has a texture.
const SpriteKind& spriteKindOf(const EmitterConfig& emitter);

} // namespace osgParticleLesson
