#pragma once

#include "light/Brick.h"

#include <osg/Vec3d>

#include <array>
#include <cstdint>

namespace osgParticleLesson {

/// A particle, as something that casts a shadow.
struct Puff {
    osg::Vec3f place; ///< Along the map's axes, from its origin.
    float radius;
    float crossSection; ///< Its optical depth summed over its area, in square metres.
};

/// The optical depth towards the sun, anywhere in a world: a sparse deep shadow map of several levels. Its cost follows
/// the puffs, however they overlap. shadows.glsl reads it.
///
/// A puff goes into the level whose cells suit its radius, and the depth at a place is the sum over all levels. Each
/// level is a lattice that is fixed in the world, with its Z along the light. It is cut into *bricks* of 15 cells a
/// side, and the bricks that lie behind one another are a *stack*, which a hash table finds. Only the rows and slices
/// that puffs reach are stored.
class ShadowMap {
public:
    /// Unit axes in the world. The third runs with the light.
    using Axes = std::array<osg::Vec3d, 3>;
    using Texel = brick::Texel;

    /// The axes are rounded, so that the lattice stands still while a sun creeps or jitters.
    static Axes axesFor(const osg::Vec3d& towardsSun);

    /// A vector of the world in terms of the axes.
    static osg::Vec3d along(const Axes& axes, const osg::Vec3d& vector) {
        return {vector * axes[0], vector * axes[1], vector * axes[2]};
    }

    /// `origin` is the place from which the puffs are measured, along the axes.
    void build(Span<const Puff> puffs, const osg::Vec3d& origin);

    /// The words of the texels, in order:
    /// - the first: the number of levels, the hash table's size less 1, its first texel, and another map's start or 0
    /// - one for each level, as floats: the cells to a metre, and the origin's place in cells
    /// - the hash table: a stack's X and Y, its bricks times 256 plus its level's texel, and its first brick; or zeros
    /// - one for each brick: its Z; its brick::Crop; then its nodes and its shade, measured from this texel
    ///
    /// The nodes have the brick's own depth, as brick::fill() writes it. The *shade* is the depth of all the bricks
    /// before it in the stack, with one texel for each row. The first brick has none.
    const std::vector<Texel>& texels() const { return _texels; }

    /// Copies the texels to memory that is only written. The copy is measured from the origin plus `shift`, along the
    /// axes. With `isFollowed`, a map whose depths add to this one's must come right after it.
    void copyTo(Texel* target, const osg::Vec3d& shift, bool isFollowed) const;

    /// The place in the hash table at which the search for a stack starts.
    static std::uint32_t hashOf(std::int32_t x, std::int32_t y, std::uint32_t level) {
        return (static_cast<std::uint32_t>(x) * 0x9E3779B1U + static_cast<std::uint32_t>(y) * 0x85EBCA77U +
                level * 0xC2B2AE3DU) >>
               12U;
    }

private:
    struct Brick {
        std::uint32_t level;
        std::array<std::int32_t, 3> place;
        brick::Crop crop;
        std::uint32_t first; ///< Its splats are a range of the shard's `order`.
        std::uint32_t count;
    };

    /// The stacks that one thread builds.
    struct Shard {
        void add(const brick::Splat& splat, std::uint32_t level, std::size_t number, std::size_t shards);
        std::uint32_t brickAt(std::uint32_t level, const std::array<std::int32_t, 3>& place);
        void write();
        void writeStack(Span<const Brick> stack);

        std::vector<brick::Splat> splats;
        std::vector<Brick> bricks;
        std::vector<std::uint32_t> table;                             ///< A hash table of the bricks' indices plus one.
        std::vector<std::pair<std::uint32_t, std::uint32_t>> touches; ///< A brick, and a splat that reaches it.
        std::vector<std::uint32_t> order;
        std::vector<Texel> stacks; ///< As in the hash table, but with levels by number, and measured within `texels`.
        std::vector<Texel> texels;
        std::size_t texelCount = 0; ///< Those that are in use.
    };

    static constexpr int levelCount = 48;

    void join();

    std::array<osg::Vec3f, levelCount> _origins; ///< In the cells of each level, from the corner of a brick.
    std::vector<Shard> _shards;
    std::vector<Texel> _texels;
};

} // namespace osgParticleLesson
