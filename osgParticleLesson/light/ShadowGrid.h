#pragma once

#include "light/NodeLight.h"

#include <osg/Vec2i>

namespace osgParticleLesson {

/// How fine shadows must be for one view. It does not depend on how the camera is turned, so joined views agree.
struct ShadowDetail {
    double widthAt(const osg::Vec3d& place) const { return isPerspective ? width * (place - eye).length() : width; }
    bool serves(const ShadowDetail& other) const {
        return isPerspective == other.isPerspective && std::abs(width - other.width) <= 0.01 * width &&
               (eye - other.eye).length() < 0.25;
    }

    osg::Vec3d eye;
    double width = 0.0; ///< The size of the finest detail: radians in perspective, and otherwise metres.
    bool isPerspective = false;
};

/// The optical depth towards the sun, on a grid round one node's puffs. It has columns along the sunlight, and each is
/// one texel of 16 bytes.
class ShadowGrid {
public:
    static constexpr int slices = 16;

    /// Unit axes in the world. The third runs with the light.
    using Axes = std::array<osg::Vec3f, 3>;

    static Axes axesFor(const osg::Vec3d& towardsSun);

    using Column = std::array<float, slices>;
    using Texel = std::array<std::uint8_t, slices>;

    /// Fits the grid round the node's puffs, with no column narrower than the view needs. It is empty if there are
    /// none.
    void layOut(const NodeLight& node, const Axes& axes, const ShadowDetail& detail);

    std::size_t columnCount() const { return static_cast<std::size_t>(_size.x()) * _size.y(); }
    bool isEmpty() const { return columnCount() == 0; }

    /// Fills it with the node's own shadow. `columns` and `texels` are its storage, with room for columnCount() each.
    void build(const NodeLight& node, const Axes& axes, Column* columns, Texel* texels);

    /// The grid's box along the axes, measured from the world's origin.
    const osg::BoundingBoxd& box() const { return _box; }

    /// Adds the shadows that `casters` throw on it, and makes the texels. The casters must have been built.
    void finish(const std::vector<const ShadowGrid*>& casters);

    const osg::Vec2i& size() const { return _size; }

    /// Returns the matrix from the world to columns, rows and slices.
    osg::Matrixd fromWorld(const Axes& axes) const;

    /// A byte b stands for the depth `halfDepth` b / (256 - b).
    static constexpr float halfDepth = 1.5F;
    const Texel* texels() const { return _texels; }

private:
    void splat(const Puff& puff);
    void addShadowOf(const ShadowGrid& caster, std::vector<Column>& total) const;

    osg::BoundingBoxd _box;
    osg::Vec3f _corner; ///< Along the axes, measured from the node's origin.
    osg::Vec3f _cell;   ///< Metres.
    osg::Vec2i _size;
    bool _isCoarse = false; ///< Whether it is only a few columns long in the view.
    Column* _own = nullptr;
    Texel* _texels = nullptr;
};

} // namespace osgParticleLesson
