#include "sight/SightForest.h"

#include "base/Affine.h"

namespace osgParticleLesson {

void SightForest::add(const SightIndex& index, const osg::Matrixd& nodeToRoot, std::uint32_t owner) {
    const osg::Matrixd toNode = osg::Matrixd::inverse(nodeToRoot);
    for (const SightCloud& cloud : index.clouds()) {
        _clouds.push_back({&cloud, owner, cloud.look->inWorld ? toNode * index.nodeToWorld() : toNode});
        _clouds.back().fromRoot.postMultTranslate(-cloud.anchor);
    }
}

void SightForest::build(std::size_t lineCount) {
    const auto countPieces = [&] {
        std::size_t count = 0;
        for (const PlacedCloud& each : _clouds) count += each.cloud->tree.branchCount(_height);
        return count;
    };

    // Sorting a piece into the tree costs about a tenth of what a line does.
    constexpr std::size_t piecesPerLine = 4;
    for (_height = 0; countPieces() > _clouds.size() + piecesPerLine * (lineCount - 1);) ++_height;

    std::vector<osg::BoundingSphered> bounds;
    osg::Vec3d up = osg::Z_AXIS;
    bounds.reserve(countPieces());
    _pieces.reserve(bounds.capacity());
    for (std::uint32_t index = 0; index < _clouds.size(); ++index) {
        const SphereTree& tree = _clouds[index].cloud->tree;
        const osg::Matrixd toRoot = osg::Matrixd::inverse(_clouds[index].fromRoot);
        if (index == 0) up = osg::Matrixd::transform3x3(_clouds[0].cloud->up, toRoot);
        const double scale = largestScaleOf(toRoot);
        for (std::uint32_t branch = 0; branch < tree.branchCount(_height); ++branch) {
            const osg::BoundingSphered bound = tree.boundOf({_height, branch});
            bounds.emplace_back(placedBy(toRoot, bound.center()), bound.radius() * scale);
            _pieces.push_back({index, branch});
        }
    }
    _tree.build(bounds, up);
}

void SightForest::cross(const osg::Vec3d& from, const osg::Vec3d& to,
                        const std::function<bool(std::uint32_t owner)>& isShown, Obscuration& obscuration) const {
    thread_local std::vector<std::uint32_t> crossed;
    _tree.findCrossed(from, to, crossed);
    const PlacedCloud* last = nullptr;
    SightCloud::Sight sight{};
    for (const std::uint32_t index : crossed) {
        const Piece piece = _pieces[index];
        const PlacedCloud& placed = _clouds[piece.cloud];
        if (&placed != last) {
            if (!isShown(placed.owner)) continue;
            osg::Vec3d direction = osg::Matrixd::transform3x3(to - from, placed.fromRoot);
            const double length = direction.normalize();
            sight = placed.cloud->tree.segmentOf(placedBy(placed.fromRoot, from), direction, length);
            last = &placed;
        }
        placed.cloud->cross(sight, {_height, piece.branch}, obscuration);
    }
}

} // namespace osgParticleLesson
