#pragma once

#include "render/NodeLight.h"

#include <osg/Vec2i>

namespace osgParticleLesson {

/// The optical depth towards the sun, on a grid round one node's puffs. It has columns along the sunlight, and each is
/// one texel of 16 bytes.
class ShadowGrid {
public:
    static constexpr int slices = 16;

    /// Unit axes in the world. The third runs with the light.
    using Axes = std::array<osg::Vec3f, 3>;

    static Axes axesFor(const osg::Vec3d& towardsSun);

    /// Fills it with the node's own shadow. It is empty if the node has no puffs.
    void build(const NodeLight& node, const Axes& axes);

    bool isEmpty() const { return _own.empty(); }

    /// Along the axes, from the world's origin.
    const osg::BoundingBoxd& box() const { return _box; }

    /// Adds the shadows that others cast on it, and makes the texels. Those must have been built.
    void finish(const std::vector<const ShadowGrid*>& casters);

    const osg::Vec2i& size() const { return _size; }

    /// From the world to columns, rows and slices.
    osg::Matrixd fromWorld(const Axes& axes) const;

    /// A byte b stands for the depth `halfDepth` b / (256 - b).
    static constexpr float halfDepth = 1.5F;
    const std::vector<std::array<std::uint8_t, slices>>& texels() const { return _texels; }

private:
    using Column = std::array<float, slices>;

    void splat(const Puff& puff);
    void addShadowOf(const ShadowGrid& caster, std::vector<Column>& total) const;

    osg::BoundingBoxd _box;
    osg::Vec3f _cell; ///< Metres.
    osg::Vec2i _size;
    std::vector<Column> _own;
    std::vector<std::array<std::uint8_t, slices>> _texels;
};

} // namespace osgParticleLesson
