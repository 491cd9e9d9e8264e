#pragma once

#include "kernel/CompiledEffect.h"

#include <osg/Texture>

namespace osgParticleLesson {

/// How the marks of one emitter are drawn.
struct MarkMaterial {
    /// The shaders know these by number.
    enum Trait : std::uint32_t { Link = 1, Relief = 2, OnGlobe = 4, Mirrored = 8 };

    osg::ref_ptr<osg::Texture> image; ///< Null with a computed sprite.
    osg::Vec4f grid; ///< The columns and rows of its cells, its first layer, and how many layers it has.
    std::uint32_t traits = 0;
    unsigned int features = 0; ///< Of SpriteStyle.
};

/// Get it with CompiledEffect::derived().
struct MarkMaterials {
    explicit MarkMaterials(const CompiledEffect& compiled);

    std::map<std::size_t, MarkMaterial> byEmitter; ///< It lacks the emitters that are not visible.
    Diagnostics diagnostics;
};

} // namespace osgParticleLesson
