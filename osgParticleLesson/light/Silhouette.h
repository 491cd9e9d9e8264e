#pragma once

#include "kernel/CompiledEffect.h"

#include <osg/Texture>

namespace osgParticleLesson {

/// The alpha of one visible emitter's picture, from which shadows, lamps and lines of sight are computed.
struct Silhouette {
    std::size_t index = 0; ///< The emitter's index in its effect.
    const CompiledEmitter* emitter = nullptr;
    float meanAlpha = 0.0F;
    bool isOpaque = false;
    std::vector<const osg::Image*> cells;   ///< The cells of its built-in sprite. It is empty with an image file.
    osg::ref_ptr<const osg::Texture> image; ///< Null with a built-in sprite.
};

} // namespace osgParticleLesson
