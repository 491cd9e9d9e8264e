#pragma once

#include "sight/BoundTree.h"
#include "sight/SightIndex.h"

namespace osgParticleLesson {

/// A two-level BVH over the clouds of many instances, for one query. Its top level holds branches of the clouds' trees,
/// because a whole trail's bound is nearly empty. The more lines there are, the smaller are the branches.
class SightForest {
public:
    /// `owner` is what cross() asks `isShown` about. The index must outlive this.
    void add(const SightIndex& index, const osg::Matrixd& nodeToRoot, std::uint32_t owner);

    void build(std::size_t lineCount);

    /// Adds the particles between two points in the root's coordinates. Any number of threads may call it.
    void cross(const osg::Vec3d& from, const osg::Vec3d& to, const std::function<bool(std::uint32_t owner)>& isShown,
               Obscuration& obscuration) const;

private:
    struct PlacedCloud {
        const SightCloud* cloud;
        std::uint32_t owner;
        osg::Matrixd fromRoot;
    };

    struct Piece {
        std::uint32_t cloud, branch;
    };

    std::vector<PlacedCloud> _clouds;
    std::uint32_t _height = 0; ///< That of the branches.
    std::vector<Piece> _pieces;
    BoundTree _tree;
};

} // namespace osgParticleLesson
