#pragma once

#include <osgParticleLesson/EmitterConfig.h>

namespace osgParticleLesson {

/// One of the built-in sprites. tools/makesprites computes them.
struct SpriteKind {
    std::string name;
    int cells = 1;          ///< The number of animation frames, which loop.
    bool hasRelief = false; ///< Whether red and green hold its slopes, for shading, in place of a colour.
    bool isRound = false;   ///< Whether it is clear outside the circle that fits its square.
};

const std::vector<SpriteKind>& spriteKinds();

/// The emitter's sprite or, if the emitter has a texture, a kind with one cell and default settings.
const SpriteKind& spriteKindOf(const EmitterConfig& emitter);

} // namespace osgParticleLesson
