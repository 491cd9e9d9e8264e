#pragma once

#include "render/ViewItem.h"

#include <osgUtil/RenderLeaf>

#include <array>
#include <cstdint>

namespace osgParticleLesson {

/// Which cells of a coarse grid over the picture something may cover.
class Coverage {
public:
    static constexpr int size = 64;

    /// Cells from the first column and row up to the last, inclusive.
    struct Rectangle {
        bool overlaps(const Rectangle& other) const {
            return left <= other.right && other.left <= right && bottom <= other.top && other.bottom <= top;
        }

        int left = 0;
        int right = size - 1;
        int bottom = 0;
        int top = size - 1;
    };

    void add(const Rectangle& cells) {
        for (int row = cells.bottom; row <= cells.top; ++row) _rows[row] |= columnsOf(cells);
    }

    bool overlaps(const Rectangle& cells) const {
        for (int row = cells.bottom; row <= cells.top; ++row)
            if ((_rows[row] & columnsOf(cells)) != 0) return true;
        return false;
    }

private:
    static std::uint64_t columnsOf(const Rectangle& cells) {
        return (~std::uint64_t{0} >> (size - 1 - cells.right)) & (~std::uint64_t{0} << cells.left);
    }

    std::array<std::uint64_t, size> _rows{};
};

/// A leaf's or an item's bound, as its camera sees it.
struct SeenBound {
    explicit SeenBound(const osgUtil::RenderLeaf& leaf);
    explicit SeenBound(const ViewItem& item);

    float depth;               ///< The depth of its centre, by which OSG sorts it.
    double radius = 0.0;       ///< 0 if it has no bound.
    Coverage::Rectangle cells; ///< It covers every cell if the leaf reaches the eye, or may be drawn outside its bound.

private:
    void measure(const osg::BoundingBox& box, bool isInBox, const osg::Matrixd& modelView,
                 const osg::Matrixd& projection);
};

} // namespace osgParticleLesson
