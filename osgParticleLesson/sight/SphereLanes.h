#pragma once

#include "sight/SphereTree.h"

/// The SIMD loops of a SphereTree.
namespace osgParticleLesson::sphereLanes {

/// A cube of cells with 2 to the power of `bits` along each side.
struct Grid {
    std::uint32_t cellCount() const { return 1U << 3 * bits; }

    osg::Vec3f corner;
    osg::Vec3f cellsPerMetre;
    unsigned int bits;
};

/// Writes each sphere's cell index, or cellCount() if it has no radius. `cells` needs room for `count` + fanOut.
void findCells(const Grid& grid, const osg::Vec4f* spheres, std::size_t count, std::uint16_t* cells);

/// Copies the spheres with those indices into `count` consecutive leaves, and gives each leaf its box.
void fillLeaves(const osg::Vec4f* spheres, const std::uint32_t* indices, std::size_t count, SphereTree::Leaf* leaves,
                SphereTree::Boxes* boxes);

/// The radius of the least sphere round `center` that holds the leaf's.
float findReach(const SphereTree::Leaf& leaf, const osg::Vec3f& center);

/// Slab-tests the segment against the children of `nodes`. Writes the indices of the children that it crosses to
/// `crossed`, and returns how many.
std::size_t crossBoxes(const SphereTree::Segment& segment, const SphereTree::Boxes* level, const std::uint32_t* nodes,
                       std::size_t count, std::uint32_t* crossed);

/// Tests the segment's infinite line against the spheres of the leaves `nodes`. Writes leaf * fanOut + lane for each
/// sphere that it crosses to `crossed`, and returns how many.
std::size_t crossLeaves(const SphereTree::Segment& segment, const SphereTree::Leaf* leaves, const std::uint32_t* nodes,
                        std::size_t count, std::uint32_t* crossed);

} // namespace osgParticleLesson::sphereLanes
