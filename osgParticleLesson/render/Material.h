#pragma once

#include "model/SpriteKinds.h"
#include "render/Batches.h"
#include "render/ParticleSource.h"

#include <osg/Program>
#include <osg/StateSet>

namespace osgParticleLesson {

inline constexpr unsigned int spriteUnit = 0;
inline constexpr unsigned int particleUnit = 1;
inline constexpr unsigned int meshUnit = 2;
inline constexpr unsigned int copiedDepthUnit = 3;

/// An entry of a sorted order is a member's index above this many bits of the particle's first texel.
inline constexpr unsigned int memberShift = 28;

/// How one batch is drawn, shared by all nodes of its effect.
struct Material {
    struct Member {
        /// Four words to a texel.
        std::size_t texelsPerParticle() const { return (columns.size() + 3) / 4; }

        std::size_t index = 0;
        const CompiledEmitter* emitter = nullptr;
        std::vector<int> columns;           ///< Those that the shader reads, in the order in which it is given them.
        const SpriteKind* sprite = nullptr; ///< Null with an image file.
        int firstLayer = 0;
    };

    Material(const CompiledEffect& compiled, const Batch& batch, const ParticleSource& source,
             Diagnostics& diagnostics);

    const Look& look() const { return members[0].emitter->look; }

    const ParticleSource* source;
    std::vector<Member> members;
    std::vector<int> inputs; ///< Those that the shader reads, in the order in which it is given them.
    bool isSorted = false;
    bool isSoft = false;
    bool isLit = false;
    bool isOpaque = false;
    bool hasLayers = false;
    bool isBounded = true; ///< Whether the drawable's bound is sure to hold all that shows.
    osg::ref_ptr<osg::Program> shader;
    osg::ref_ptr<osg::StateSet> stateSet;
};

/// All the materials of an effect, for one back end.
struct Materials {
    /// Made on first use, and kept by the compiled effect.
    static const Materials& of(const CompiledEffect& compiled, const ParticleSource& source);

    Diagnostics diagnostics;
    std::vector<Material> batches;
};

} // namespace osgParticleLesson
