#pragma once

#include "light/Silhouette.h"
#include "model/SpriteKinds.h"
#include "render/Batches.h"
#include "render/ParticleSource.h"
#include "render/SpriteRecords.h"
#include "render/SpriteStyle.h"

#include <osg/Texture>

namespace osgParticleLesson {

/// How one batch is drawn, shared by all nodes of its effect. There are two ways.
///
/// As an *array*, the shader runs one emitter's render kernel on its stored columns. Any primitive can be drawn so, and
/// it costs the CPU least. The arrays of one material share a draw call through a table of their instances.
///
/// As *sprite records*, the CPU runs the render kernels, so that one shader draws billboards and ribbons of any
/// effects in any order.
struct Material {
    struct Member {
        std::size_t index = 0;
        const CompiledEmitter* emitter = nullptr;
        const SpriteKind* sprite = nullptr;           ///< Null with an image file.
        bool isSorted = false;                        ///< Whether its particles take their own places in a sort.
        std::shared_ptr<const SpriteRecords> records; ///< It is null if the emitter cannot be sprite records.
        std::vector<float> cellAlphas{};              ///< The mean alpha of each cell of its sprite.
        float meanAlpha = 0.4F;                       ///< The mean alpha of its sprite or image.
    };

    Material(const CompiledEffect& compiled, const Batch& batch, const ParticleSource& source,
             Diagnostics& diagnostics);

    const Look& look() const { return members[0].emitter->look; }

    /// An instance's row in a table of arrays outweighs the records of this few particles, so they need no program of
    /// their own.
    static constexpr std::size_t mostAlwaysRecords = 64;

    /// Whether it can be drawn as sprite records, and whether that is the only way.
    bool canBeRecords() const { return members[0].records != nullptr; }
    bool isAlwaysRecords() const {
        return canBeRecords() && (needsSort || isRibbon() || members[0].emitter->capacity <= mostAlwaysRecords);
    }

    bool isRibbon() const { return look().primitive == Look::Primitive::Ribbon; }

    /// A flat strip lies on the ground, so it is drawn as if it were this many metres farther off. It then goes behind
    /// a puff that stands on it, though that has its centre beyond it.
    static constexpr float flatStripBias = 10.0F;
    bool isFlatStrip() const {
        return (isRibbon() || look().primitive == Look::Primitive::Trail) && look().facing == Look::Facing::Normal;
    }

    /// Whether a ParticlePass can draw it, and whether nothing else can.
    bool canBeInPass() const { return source->isOnCpu() && (canBeRecords() || !isRibbon()); }
    bool isAlwaysInPass() const {
        return canBeInPass() &&
               (needsSort || isAlwaysRecords() ||
                (look().primitive != Look::Primitive::Billboard && look().primitive != Look::Primitive::Point));
    }

    /// Whether it looks right when drawn at a lower resolution and blended in afterwards.
    bool canBeReduced() const {
        return isPlainBillboard(*members[0].emitter) && style.depth.tests && !style.depth.writes;
    }

    bool isSortedOnGpu() const { return _wantsSorting && !source->isOnCpu(); }

    /// Its members' indices in the effect.
    std::vector<std::size_t> emitters() const;

    bool has(unsigned int features) const { return (style.features & features) != 0; }

    /// The size of one particle of an array.
    std::size_t texelsPerParticle() const { return (columns.size() + 3) / 4; }

    /// The size of an array's inputs, with at least one word to spare.
    std::size_t inputTexels() const { return inputs.size() / 4 + 1; }

    /// Stands for a lanes::Tag, as the first of the CPU's `columns`.
    static constexpr int tagColumn = -1;

    const ParticleSource* source;
    std::vector<Member> members;
    bool needsSort = false;
    bool isOpaque = false;
    bool isHaze = false;
    bool isPremultiplied = false; ///< Whether it is translucent or additive.
    bool isAdditive = false;      ///< Whether the order in which it is drawn cannot be seen.
    bool keepsPixels = false;     ///< Whether any member has a minimum size in pixels.
    SpriteStyle style;
    osg::ref_ptr<osg::Texture> image; ///< Null with computed sprites.

    /// Its normal map, its two six-way maps and its motion map. Those that it lacks are null.
    std::array<osg::ref_ptr<osg::Texture>, 4> maps;
    float motionStrength = 0.0F;
    float distortion = 0.0F;         ///< 0 unless it is haze.
    osg::ref_ptr<osg::Texture> mesh; ///< Null unless its particles are meshes.
    osg::ref_ptr<osg::StateSet> stateSet;

    /// For an array that is drawn alone, and for arrays in a pass. Each is null if it is never drawn so.
    std::shared_ptr<const ShaderFamily> shaders;
    std::shared_ptr<const ShaderFamily> tableShaders;

    /// The columns and the inputs that an array's shader reads, in the order in which it is given them.
    std::vector<int> columns;
    std::vector<int> inputs;

    /// The size of one particle of each member. Only the GPU's arrays have more than one member.
    std::vector<std::size_t> texelsOfMembers;

private:
    bool _wantsSorting = false;
};

/// All the materials of an effect, for one back end.
struct Materials {
    /// Made on first use, and kept by the compiled effect.
    static const Materials& of(const CompiledEffect& compiled, const ParticleSource& source);

    Diagnostics diagnostics;
    std::vector<Material> batches;
    bool areBounded = true; ///< Whether the batches' boxes are sure to hold all that shows.
    bool hasGlare = false;
    bool keepsPixels = false;
    std::vector<Silhouette> silhouettes; ///< One for each member of each batch.
};

} // namespace osgParticleLesson
